// LAMMPS's box, while the atoms are on the device.
#pragma once

#include "lammps/core/host/host.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

Box view_box(LAMMPS* lmp);
void set_host_box(LAMMPS* lmp, const Box& box);
/// How fast fix deform changes the edges.
BoxMatrix view_edge_rates(LAMMPS* lmp);

/// The part of the skin that LAMMPS counts as used up by the box's motion since a rebuild.
double box_travel(LAMMPS* lmp, const Box& at_rebuild);

/// Fits the shrink-wrapped faces to the atoms on the device.
void shrink_wrap(LAMMPS* lmp, System& system);

}  // namespace mdaccel::lammps
