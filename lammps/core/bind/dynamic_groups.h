// These functions serve host code while dynamic groups change on the device, and LAMMPS's masks may be stale.
#pragma once

#include "group.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/session.h"

namespace mdaccel::lammps {

/// Returns the System that knows the members of this group, or null if the host does.
inline System* system_if_group_is_stale(LAMMPS* lmp, int group) {
  if (lmp->group->dynamic[group] == 0) return nullptr;
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  return session && !session->system().atoms().groups.is_current_on_host() ? &session->system() : nullptr;
}

/// Returns a group's total mass.
inline double mass_of_group(LAMMPS* lmp, int group) {
  System* system = system_if_group_is_stale(lmp, group);
  return system != nullptr ? system->group_reductions().size(lmp->group->bitmask[group]).mass : lmp->group->mass(group);
}

/// Makes LAMMPS's masks current.
inline void fetch_groups(LAMMPS* lmp) {
  Session& session = LAMMPS_NS::FixGPU::of(lmp).session();
  Field& groups = session.system().atoms().groups;
  if (groups.is_current_on_host()) return;
  session.report().note_copy();
  groups.on_host(Access::read);
}

}  // namespace mdaccel::lammps
