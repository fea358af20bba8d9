#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Registers min_style cg/gpu and fire/gpu.
void add_minimizers(LAMMPS* lmp);

}  // namespace mdaccel::lammps
