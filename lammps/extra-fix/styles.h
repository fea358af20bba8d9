// Each of these functions registers one family of the EXTRA-FIX module's styles.
#pragma once

#include "lammps/core/bind/registry.h"

namespace mdaccel::lammps {

void add_canonical_thermostats(LAMMPS* lmp);
void add_electron_stopping(LAMMPS* lmp);
void add_extra_walls(LAMMPS* lmp);
void add_pulling_fixes(LAMMPS* lmp);

}  // namespace mdaccel::lammps
