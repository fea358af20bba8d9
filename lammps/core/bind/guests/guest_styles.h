// A guest is another maker's potential: a pair style from a plugin, or one of LAMMPS's interfaces to such code. It runs
// as host code, and may use a GPU by itself.
#pragma once

#include <string>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Returns the name of the run's first guest, or an empty string if it has none.
std::string guest_style(LAMMPS* lmp);

/// Returns whether the run has a guest, and too few other forces to pay for copying the atoms on every step. Those then
/// stay on the host, so that the run is no slower than without mdaccel. All ranks must call it together.
bool leaves_forces_to_guest(LAMMPS* lmp);

}  // namespace mdaccel::lammps
