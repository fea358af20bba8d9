#pragma once

#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Returns whether the lists may hide a screening atom from one end of a bond and not from the other. The CPU style
/// looks from just one end, so its result then depends on the order of its atoms. `element_of_type` has -1 for a type
/// that takes no part. All ranks must call it together.
bool hides_screening_atoms(LAMMPS* lmp, const Pair& pair, const std::vector<int>& element_of_type);

}  // namespace mdaccel::lammps
