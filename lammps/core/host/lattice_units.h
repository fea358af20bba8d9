#pragma once

#include "lammps/core/host/arguments.h"
#include "lattice.h"
#include "mdaccel/box.h"

namespace mdaccel::lammps {

/// Returns the unit of a command's lengths along each axis, by its keyword `units`. The lattice may change after the
/// command, so a style asks as it is made.
inline Vec3 length_units_of(const Arguments& command, const LAMMPS_NS::Domain& domain) {
  if (command.value_of("units") == "box") return {1, 1, 1};
  return {domain.lattice->xlattice, domain.lattice->ylattice, domain.lattice->zlattice};
}

}  // namespace mdaccel::lammps
