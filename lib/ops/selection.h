// These functions choose the atoms on which a task acts, and their velocity bias; see kernels/ops/selection.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/selection.cl"

inline constexpr char selection_file[] = "kernels/ops/selection.cl";

/// Limits the rest of the task to the atoms in any of the groups in `bits`.
inline void select_groups(Task& task, int bits) {
  task.add<SelectGroups>({selection_file, "select_groups", ATOM_GROUPS}, [&](auto& p) { p.bits = bits; });
}

/// Limits the rest of the task to the atoms that passed the last test; see lib/ops/regions/region.h.
inline void select_inside(Task& task) { task.add({selection_file, "select_inside"}); }
/// Counts the whole velocity of the atoms that failed the last test as bias.
inline void bias_outside(Task& task) { task.add({selection_file, "bias_outside", ATOM_VELOCITY}); }

/// Counts some components of the velocity as bias. `axes` has a bit for each, x lowest.
inline void bias_axes(Task& task, int axes) {
  task.add<BiasAxes>({selection_file, "bias_axes", ATOM_VELOCITY}, [&](auto& p) { p.axes = axes; });
}

/// Sets every atom's bias to `velocity`.
inline void bias_uniformly(Task& task, const Vec3& velocity) {
  task.add<BiasUniformly>({selection_file, "bias_uniformly"}, [&](auto& p) { store(velocity, p.velocity); });
}

/// Adds the streaming velocity, gradient (x - origin), to the bias.
inline void bias_by_flow(Task& task, const Vec3& origin, const BoxMatrix& gradient) {
  task.add<BiasByFlow>({selection_file, "bias_by_flow", ATOM_POSITION}, [&](auto& p) {
    task.store_point(origin, p.origin);
    store(gradient, p.gradient);
  });
}

}  // namespace mdaccel::ops
