#pragma once

#include <vector>

#include "lammps/core/host/host.h"
#include "potentials/reaxff/reaxff.h"
#include "reaxff_api.h"

namespace mdaccel::lammps {

/// Returns the force field that the CPU style has read, cut down to the elements of `file_elements`. That goes by type,
/// from 0, and has each type's place in the file, or -1. The numbers that describe the lists are left to the caller.
Reax view_force_field(LAMMPS* lmp, const ReaxFF::API& read, const std::vector<int>& file_elements, Precision precision);

}  // namespace mdaccel::lammps
