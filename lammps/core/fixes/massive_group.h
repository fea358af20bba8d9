#pragma once

#include "group.h"
#include "lammps/core/host/host.h"
#include "lib/methods/center_of_mass.h"

namespace mdaccel::lammps {

/// Describes the group with this index as it is at a run's set-up. All ranks must call it together.
inline MassiveGroup massive_group(LAMMPS* lmp, int index) {
  LAMMPS_NS::Group& groups = *lmp->group;
  const double* low = lmp->domain->boxlo;
  return {index == 0 ? 0 : groups.bitmask[index],
          groups.dynamic[index] != 0 ? std::nullopt : std::optional(groups.mass(index)),
          {low[0], low[1], low[2]}};
}

}  // namespace mdaccel::lammps
