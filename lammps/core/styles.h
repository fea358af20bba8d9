// Each function here registers one family of /gpu styles whose base classes every LAMMPS has.
#pragma once

#include "lammps/core/bind/registry.h"

namespace mdaccel::lammps {

void add_plain_pairs(LAMMPS* lmp);
void add_motion_fixes(LAMMPS* lmp);
void add_force_fixes(LAMMPS* lmp);
void add_thermostats(LAMMPS* lmp);
void add_box_fixes(LAMMPS* lmp);
void add_sphere_styles(LAMMPS* lmp);
void add_temperatures(LAMMPS* lmp);
void add_atom_tally_computes(LAMMPS* lmp);
void add_host_styles(LAMMPS* lmp);

}  // namespace mdaccel::lammps
