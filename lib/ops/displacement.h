// See kernels/ops/displacement.cl.
#pragma once

#include "lib/task.h"
#include "lib/verlet.h"

namespace mdaccel::ops {

#include "kernels/ops/displacement.cl"

inline constexpr char displacement_file[] = "kernels/ops/displacement.cl";

/// Finds the square of the longest displacement since the last rebuild.
inline void find_displacement(Task& task) {
  task.add({displacement_file, "find_displacement", ATOM_POSITION | ATOM_ANCHOR, 0, maxima(1)});
}

inline void watch_displacement(Task& task, const DisplacementWatch& watch) {
  task.add<WatchDisplacement>(
      {displacement_file, "watch_displacement", ATOM_POSITION | ATOM_ANCHOR, 0, {}, &task.context().faults().log()},
      [&](auto& p) { watch.store(p.watch); });
}

}  // namespace mdaccel::ops
