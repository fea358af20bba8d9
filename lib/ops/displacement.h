// See kernels/ops/displacement.cl.
#pragma once

#include "lib/ops/task.h"

namespace mdaccel {

/// See kernels/ops/position_watch.h.
struct DisplacementWatch {
  /// The step whose forces will use the positions, as Faults tags it.
  std::uint32_t step = 0;
  /// A longer displacement since the last rebuild is a fault.
  double farthest = 0;
  /// The fused step does not look at atoms that move less than this.
  double harmless_move = 0;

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

/// Finds the square of the longest displacement since the last rebuild.
inline void find_displacement(Task& task) {
  task.add({displacement_file, "find_displacement", ATOM_POSITION | ATOM_XHOLD, 0, maxima(1)});
}

inline void watch_displacement(Task& task, const DisplacementWatch& watch) {
  task.add<WatchDisplacement>(
      {displacement_file, "watch_displacement", ATOM_POSITION | ATOM_XHOLD, 0, {}, &task.context().faults().log()},
      [&](auto& p) { watch.store(p.watch); });
}

}  // namespace mdaccel::ops
