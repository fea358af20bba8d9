// This is the host stage of a resident step, in which the force styles without a device version compute.
#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

class Session;

/// Adds the forces and torques of the styles on the host to those that the device has just computed, and gives every
/// style its tallies for LAMMPS's `eflag` and `vflag`. It is host code with the mask ForcePlacement::data_mask.
void add_host_forces(LAMMPS* lmp, Session& session, int eflag, int vflag);

}  // namespace mdaccel::lammps
