#pragma once

#include <optional>

#include "lib/methods/transport/group_launch.h"
#include "lib/step/kept_sums.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Drives a flux of heat or momentum by reverse non-equilibrium dynamics. The box is cut into slabs, and atoms of the
/// lowest collide elastically with those of the first slab above the middle:
///   v' = 2 v_cm - v
/// For heat, the partners are the hottest atoms of the one and the coldest of the other. For momentum, they are those
/// whose velocities along one axis are nearest to +target and to -target, and only that component changes.
/// Muller-Plathe, J Chem Phys, 106, 6082 (1997), and Phys Rev E, 59, 4894-4898 (1999).
class VelocitySwaps {
 public:
  /// Says which atoms are swapped. The bits 0 stand for all atoms.
  struct Settings {
    int group_bits;
    int axis;
    bool is_periodic;
    int slabs;
    int swaps;
    /// This is set if momentum is swapped.
    std::optional<int> velocity_axis;
    double target;
  };
  /// This target stands for an infinite one.
  static constexpr double unbounded_target = 1e10;

  explicit VelocitySwaps(System& system) : system_(system), total_(system.program()) {}

  /// Records one round of swaps. The host waits only if there are several ranks.
  void swap(const Settings& settings);
  /// Returns what has been swapped on all ranks since the last call: the energy that the lowest slab has lost, in units
  /// of mass times velocity squared, or the momentum that it has gained. All recorded work must have run.
  double take_total() { return system_.context().ranks().as_driver_has(total_.take().total); }

 private:
  std::size_t blocks() const;
  KernelParams rule_of(const Settings& settings) const;
  void launch_choice(const Settings& settings);
  /// Replaces this rank's partners by the best of all ranks'.
  void merge_partners(int swaps);
  void launch_swaps(const Settings& settings);

  System& system_;
  RunningTotal total_;
  Buffer candidates_;
  Buffer lengths_;
  Buffer taken_;
  Buffer partners_;
  Buffer indices_;
};

}  // namespace mdaccel
