#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Registers AMOEBA's angle and improper styles, and its two fixes for torsions.
void add_valence_styles(LAMMPS* lmp);

}  // namespace mdaccel::lammps
