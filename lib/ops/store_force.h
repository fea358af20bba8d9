#pragma once

#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/store_force.cl"

/// Stores the present force on each atom of the groups, and zeros for the others. `stored` has three accums for each
/// atom, in the host's order.
inline void store_force(Task& task, int group_bits, AtomArray& stored) {
  task.add<StoreForce>(
      {"kernels/ops/store_force.cl", "store_force", ATOM_FORCE | ATOM_GROUPS, 0, {}, {stored, Access::overwrite}},
      [&](auto& p) { p.group_bits = group_bits; });
}

}  // namespace mdaccel::ops
