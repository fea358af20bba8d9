// These functions read and change LAMMPS's box while the atoms are on the device.
#pragma once

#include "lammps/core/host/host.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

/// Returns LAMMPS's present box, in the host's length units.
Box view_box(LAMMPS* lmp);
/// Gives LAMMPS these bounds and tilts, and updates its subdomain. No atom moves.
void set_host_box(LAMMPS* lmp, const Box& box);
/// Returns how fast fix deform changes the edges, in length per time. This is `h_rate` in the order xx, yy, zz, xy, xz,
/// yz.
BoxMatrix view_edge_rates(LAMMPS* lmp);

/// Fits the shrink-wrapped faces to the atoms on the device.
void shrink_wrap(LAMMPS* lmp, System& system);
/// Records the task with which shrink_wrap finds how far the atoms reach.
ReductionResult find_extents(LAMMPS* lmp, System& system);

}  // namespace mdaccel::lammps
