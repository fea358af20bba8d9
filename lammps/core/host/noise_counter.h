// The device's random numbers are a function of a seed, a count and the atoms' IDs.
#pragma once

#include <cstdint>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Keeps the count of the random numbers. It advances with the step, but jumps wherever a step would come a second
/// time. It is the same on all ranks.
class NoiseCounter {
 public:
  /// Derives the first count from the atoms' IDs and positions, at the point where the CPU style seeds its generator.
  /// That generator hands its numbers out in the order of the atoms or pairs, so they fall as before only if the atoms
  /// are where they were. All ranks must call this together, with current positions.
  void start(LAMMPS* lmp);

  /// Returns the count for a draw on this step.
  std::int64_t at(bigint step) const { return static_cast<std::int64_t>(origin_ + static_cast<std::uint64_t>(step)); }
  /// Announces a draw on this step, before `at` is asked. The count jumps unless the step is later than the last
  /// draw's.
  void go_to(bigint step);
  /// Moves the count far from all that it has been so far.
  void jump();

 private:
  std::uint64_t origin_ = 0;
  bigint last_step_ = -1;
};

}  // namespace mdaccel::lammps
