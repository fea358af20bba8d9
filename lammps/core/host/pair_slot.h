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

/// Returns whether `pair_modify compute no` holds for the slot, or for the whole pair style.
inline bool is_switched_off(LAMMPS* lmp, const PairSlot& slot) {
  return slot.pair->compute_flag == 0 || lmp->force->pair->compute_flag == 0;
}

}  // namespace mdaccel::lammps
