#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// The run's pair style, or one sub-style of a hybrid.
struct PairSlot {
  Pair* pair;
  std::string name;
  /// A matrix over the types from 0: the pairs that this style computes.
  std::vector<bool> assigned;
  /// As LAMMPS has them: from index 1, for 1-2, 1-3 and 1-4 partners.
  const double* special_lj;
  const double* special_coul;
};

}  // namespace mdaccel::lammps
