// What the host and the kernels share about neighbor lists.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  ENTRIES_PER_WORD = 4,
};

// These are the kinds of exclusion rule; see is_excluded in list_filter.h.
enum { EXCLUDE_GROUP_PAIR, EXCLUDE_SAME_MOLECULE, EXCLUDE_OTHER_MOLECULE, EXCLUDE_OUTSIDE_GROUP };

// Holds the parameters of one list build.
SHARED_STRUCT(ListSettings) {
  // These lengths are in units of LENGTH_UNIT. The cutoff is the largest of all type pairs.
  real cutoff_squared;
  real half_box[3];
  int atoms, types, rows;
  int rule_count;
  int special_stride;
  // For 1-2, 1-3 and 1-4 partners, this is the level to store, or -1 to leave the pair out.
  int special_level[3];
};

// Says how a list build tells large atoms from small ones; see sizes.h.
SHARED_STRUCT(SizeSettings) {
  // These lengths are in units of LENGTH_UNIT.
  real skin, largest_small_radius;
  // A cell is so many bins along each axis, and the grid has so many cells.
  int bins_per_cell[3], cells[3];
};

// Says whether a type's atoms are large, and gives its longest squared cutoffs with small and with large atoms.
SHARED_STRUCT(TypeSize) {
  float reach_squared[2];
  int is_large;
};

END_SHARED
