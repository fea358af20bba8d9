#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Registers the /gpu forms of min_style cg, sd, fire and quickmin.
void add_minimizers(LAMMPS* lmp);

}  // namespace mdaccel::lammps
