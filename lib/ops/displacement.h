// These functions add checks of the atoms' displacements to a task; see kernels/ops/displacement.cl.
#pragma once

#include "lib/ops/task.h"

namespace mdaccel {

/// Sets the limits of the guard on steps that use old lists without a check; see kernels/ops/position_watch.h. Lengths
/// are the host's.
struct DisplacementWatch {
  /// This is the step whose forces will use the positions, as Faults tags it.
  std::uint32_t step = 0;
  /// A longer displacement since the last rebuild is a fault.
  double farthest = 0;
  /// The fused step does not look at atoms that move less than this in one step.
  double harmless_move = 0;

  /// Fills in a PositionWatch.
  template <typename Watch>
  void store(Watch& watch) const {
    watch.farthest_squared = farthest * farthest;
    watch.step = step;
  }
};

}  // namespace mdaccel

namespace mdaccel::ops {

#include "kernels/ops/displacement.cl"

inline constexpr char displacement_file[] = "kernels/ops/displacement.cl";

/// Finds the square of the largest displacement since the last rebuild, in the host's length units.
inline void find_displacement(Task& task) {
  task.add({displacement_file, "find_displacement", ATOM_POSITION | ATOM_XHOLD, 0, maxima(1)});
}

/// Raises a fault for an atom that has moved further than `watch` allows, or whose position is not a number.
inline void watch_displacement(Task& task, const DisplacementWatch& watch) {
  task.add<WatchDisplacement>(
      {displacement_file, "watch_displacement", ATOM_POSITION | ATOM_XHOLD, 0, {}, &task.context().faults().log()},
      [&](auto& p) { watch.store(p.watch); });
}

}  // namespace mdaccel::ops
