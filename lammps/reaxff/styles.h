// Each source file of this module registers its styles through one of these functions.
#pragma once

#include "lammps/core/bind/registry.h"

namespace mdaccel::lammps {

void add_reaxff_pair(LAMMPS* lmp);
void add_reaxff_charge_fixes(LAMMPS* lmp);
void add_bond_readers(LAMMPS* lmp);

}  // namespace mdaccel::lammps
