// These functions choose atoms by a value; see kernels/ops/values/groups.cl.
#pragma once

#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/values/groups.cl"

inline constexpr char groups_file[] = "kernels/ops/values/groups.cl";

/// Limits the rest of the task to the atoms for which `condition` is not 0.
inline void select_where(Task& task, const Value& condition) {
  task.add<SelectWhere>({groups_file, "select_where"}, [&](auto& p) { task.store_value(condition, p.condition); });
}

/// Puts the atoms for which `condition` is not 0 into the group with this bit, and takes the others out.
inline void assign_group(Task& task, int bit, const Value& condition) {
  task.add<AssignGroup>({groups_file, "assign_group", 0, ATOM_GROUPS}, [&](auto& p) {
    task.store_value(condition, p.condition);
    p.bit = bit;
  });
}

/// Takes the atoms that are not in the parent group out of the group with this bit.
inline void confine_group(Task& task, int bit, int parent_bit) {
  task.add<ConfineGroup>({groups_file, "confine_group", 0, ATOM_GROUPS}, [&](auto& p) { p = {bit, parent_bit}; });
}

}  // namespace mdaccel::ops
