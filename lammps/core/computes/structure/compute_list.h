// These functions work out which neighbors the list of a compute would hold in plain LAMMPS.
#pragma once

#include "lammps/core/host/host.h"
#include "lib/output/structure/neighbor_walk.h"

namespace mdaccel::lammps {

/// Describes the occasional list that a compute asks LAMMPS for, and what it takes from that list.
struct ListUse {
  /// Says whether each pair is listed once or under both its atoms.
  enum class Kind { half, full };
  /// Says what becomes of listed partners whose special_bonds factors are both 0.
  enum class Weightless { counted, skipped };

  /// This is the compute's own cutoff.
  double reach;
  /// These are the bits of the group that neighbors must be in, or 0 for all atoms.
  int neighbor_groups = 0;
  Kind kind = Kind::full;
  Weightless weightless = Weightless::counted;
  /// This is the cutoff that the compute requests for the list, with the skin, or 0 for the pair style's.
  double requested_cutoff = 0;
};

/// Returns whether the device can find the neighbors of a compute's list.
bool can_find_neighbors(LAMMPS* lmp, const ListUse& use);
/// Returns the neighbors that a compute sees in the run under way.
Neighborhood view_neighborhood(LAMMPS* lmp, System& system, const Compute& compute, const ListUse& use);

/// Returns the types from `first` to `last`, which count from 1, in the library's terms.
inline TypeSpan type_span(int first, int last) { return {first - 1, last - 1}; }

}  // namespace mdaccel::lammps
