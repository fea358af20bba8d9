#pragma once

#include <array>
#include <vector>

#include "lib/methods/transport/group_launch.h"

namespace mdaccel {

/// Finds the streaming velocity in each bin of a grid over the box, as compute temp/profile does. That is the velocity
/// of the center of mass of the group's atoms in the bin. Bins are numbered with x fastest. Each atom keeps its bin,
/// and each bin its velocity, until the next measurement. Evans and Morriss, Phys Rev Lett, 56, 2172-2175 (1986).
class VelocityProfile {
 public:
  /// `counts` is the number of bins along each edge, and the bias acts along `streaming_axes`, with x lowest.
  VelocityProfile(System& system, const std::array<int, 3>& counts, int streaming_axes);

  /// Records a measurement on a group, or on all atoms for 0. The host waits only if the ranks are pooled.
  void measure(int group_bits, int periodic_axes);
  /// Marks the streaming velocity of each atom's bin as its bias.
  void add_bias(Task& task);
  /// Returns where each measurement leaves the group's sum of m v^2 over the thermal velocities.
  BlockSums& thermal_motion() { return thermal_motion_; }

  /// Holds the sums over the group's atoms in a bin; see kernels/ops/baths/profile_bins.h.
  using Bin = std::array<double, PROFILE_COLUMNS>;
  /// Returns the sums of the last measurement, after a wait.
  std::vector<Bin> sums();
  /// Returns the sum of m v^2 over a bin's thermal velocities.
  double thermal_squares(const Bin& bin) const;
  /// Copies the bins of the first `count` atoms, in the host's order, after a wait.
  void get_bins(int* bin_of_atom, int count);
  /// Takes a measurement that was made elsewhere, with the bins of the first `count` atoms.
  void adopt(const std::vector<Bin>& sums, const int* bin_of_atom, int count);

 private:
  int bins() const { return counts_[0] * counts_[1] * counts_[2]; }
  std::size_t values() const { return static_cast<std::size_t>(bins()) * PROFILE_COLUMNS; }
  int* bins_on_host();
  void launch(int group_bits, int periodic_axes);
  void send(const std::vector<Bin>& sums);

  System& system_;
  std::array<int, 3> counts_;
  int streaming_axes_;
  std::vector<int> host_bins_;
  Field bin_of_atom_;
  Buffer shares_;
  Buffer own_sums_;
  Buffer sums_;
  BlockSums thermal_motion_{system_.context()};
  /// A run may go on in double precision between a measurement and its use.
  bool sums_are_floats_ = false;
};

}  // namespace mdaccel
