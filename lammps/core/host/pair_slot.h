#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Describes the run's pair style, or one sub-style of a hybrid.
struct PairSlot {
  Pair* pair;
  std::string name;
  /// Marks the pairs of types that this style computes, at `i * ntypes + j` with types from 0.
  std::vector<bool> assigned;
  /// These weights are indexed as in LAMMPS: 1, 2 and 3 stand for 1-2, 1-3 and 1-4 partners.
  const double* special_lj;
  const double* special_coul;
};

}  // namespace mdaccel::lammps
