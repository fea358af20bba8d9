// What the host and the kernels share about the box, its bins and its parts on other ranks.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // An image is three shifts of this many bits each, biased by half their range.
  SHIFT_BITS = 10,
  // Consecutive atoms that wait for the halo together, or not at all.
  BORDER_TILE = 32,
};

// The atoms that one launch of a force loop takes. Those of the interior have no neighbor on another rank.
enum { INTERIOR_ATOMS, BORDER_ATOMS, ALL_ATOMS };

// What happens to an atom that is wrapped through a face.
SHARED_STRUCT(Wrapping) {
  // In a flow, the edges' rates of change: xx, yy, zz, xy, xz, yz.
  accum edge_rates[6];
  int flowing_groups;
  int image_words;
};

SHARED_STRUCT(Lattice) {
  coord length[3];
  coord xy, xz, yz;
};

// For finding an atom's nearest image. The inverse is 0 along an axis that has none.
SHARED_STRUCT(Periods) {
  MEMBER(Lattice) lattice;
  accum inverse_length[3];
};

// In coordinates without the tilts. It holds its low faces, and not its high ones.
SHARED_STRUCT(SubBox) { coord low[3], high[3]; };

// Where a table of sums has its numbers.
SHARED_STRUCT(SumLayout) { int columns, row_stride, column_stride, is_fixed_point; };

SHARED_STRUCT(BoxGeometry) {
  coord low[3], high[3];
  // Where images are kept: this rank's part of the box, and a shell around it.
  coord reach_low[3], reach_high[3];
  accum xy_slope, xz_slope, yz_slope;
  int periodic[3];
  int has_ghosts[3];
};

// Where `stored` is less than `count`, distant cells share storage: memory then follows the atoms, not the volume.
SHARED_STRUCT(BinLayout) {
  coord origin[3], size[3];
  float scaled_size[3];
  int count[3], stored[3];
  int stored_bins;
};

END_SHARED
