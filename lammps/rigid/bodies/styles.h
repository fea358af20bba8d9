#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Registers the ten fixes of rigid bodies, and the computes that read their bodies.
void add_rigid_bodies(LAMMPS* lmp);

}  // namespace mdaccel::lammps
