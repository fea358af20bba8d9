// Each of these functions registers one kind of the EXTRA-MOLECULE module's styles.
#pragma once

#include "lammps/core/bind/device_bonded.h"

namespace mdaccel::lammps {

void add_extra_bonds(LAMMPS* lmp);
void add_extra_angles(LAMMPS* lmp);
void add_extra_dihedrals(LAMMPS* lmp);
void add_extra_impropers(LAMMPS* lmp);

}  // namespace mdaccel::lammps
