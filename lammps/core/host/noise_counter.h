// The device's random numbers are a function of a seed, a count and the atoms' IDs. This is the count.
#pragma once

#include <cstdint>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// It goes with the step, but jumps wherever a step would come a second time. It is the same on all ranks.
class NoiseCounter {
 public:
  /// For when the CPU style seeds its generator. That hands its numbers out in the order of the atoms or pairs, so
  /// they fall as before only if the atoms are where they were. All ranks call this, with current positions.
  void start(LAMMPS* lmp);

  std::int64_t at(bigint step) const { return static_cast<std::int64_t>(origin_ + static_cast<std::uint64_t>(step)); }
  /// Call before a draw. It jumps unless the step is later than the last draw's.
  void go_to(bigint step);
  /// Leaves all counts so far behind.
  void jump();

 private:
  std::uint64_t origin_ = 0;
  bigint last_step_ = -1;
};

}  // namespace mdaccel::lammps
