// These register the families of styles in LAMMPS's MANYBODY package.
#pragma once

#include "lammps/core/bind/registry.h"

namespace mdaccel::lammps {

void add_embedded_atom_styles(LAMMPS* lmp);
void add_rebo_styles(LAMMPS* lmp);
void add_three_body_styles(LAMMPS* lmp);

}  // namespace mdaccel::lammps
