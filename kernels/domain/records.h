// What the host and the kernels share about the box, its bins and its subdomains.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // A periodic ghost's shift is three fields of this many bits each, biased by half their range.
  SHIFT_BITS = 10,
  // This many consecutive atoms wait for the halo together, or not at all.
  BORDER_TILE = 32,
};

// These say which atoms one launch of a force loop takes. Those of the interior have no neighbor on another rank.
enum { INTERIOR_ATOMS, BORDER_ATOMS, ALL_ATOMS };

// Says what happens to an atom that is wrapped through a face.
SHARED_STRUCT(Wrapping) {
  // In a flow, these are the edges' rates of change as xx, yy, zz, xy, xz, yz, in the host's velocity units.
  accum edge_rates[6];
  int flowing_groups;
  int image_words;
};

// Holds the box's edges: (length[0], 0, 0), (xy, length[1], 0) and (xz, yz, length[2]).
SHARED_STRUCT(Lattice) {
  coord length[3];
  coord xy, xz, yz;
};

// Holds what it takes to find an atom's nearest image. The inverse length is 0 along an axis that has no images.
SHARED_STRUCT(Periods) {
  MEMBER(Lattice) lattice;
  accum inverse_length[3];
};

// Holds the box's corners, and its tilts as xy, xz, yz.
SHARED_STRUCT(BoxBounds) { coord low[3], high[3], tilt[3]; };

// Holds the present box in the Status, where a barostat can change it without the host; see box_state.h.
SHARED_STRUCT(BoxState) {
  MEMBER(BoxBounds) bounds, at_rebuild;
  // The rest up to `travel` follows from those two.
  MEMBER(Periods) periods;
  // This is the inverse of the matrix of edges, as xx, yy, zz, xy, xz, yz.
  accum inverse[6];
  // The box's own motion since the last rebuild has used up this much of the skin.
  accum travel;
  int has_images[3];
  // There is no lattice if the host supplies the ghosts.
  int has_lattice;
  int is_triclinic, padding;
};

// Says how atoms follow a change of the box: x += matrix (x - origin) + shift.
SHARED_STRUCT(BoxChange) {
  coord origin[3];
  accum matrix[6], shift[3];
};

// Holds a subdomain's bounds, with the tilts undone. It includes its low faces, and not its high ones.
SHARED_STRUCT(SubBox) { coord low[3], high[3]; };

// Says where a table of sums has its numbers. The strides count numbers, not bytes.
SHARED_STRUCT(SumLayout) { int columns, row_stride, column_stride, is_fixed_point; };

// Holds the box's bounds with the tilts undone, and the slopes that undo them.
SHARED_STRUCT(BoxGeometry) {
  coord low[3], high[3];
  // Periodic ghosts are kept within these bounds: this rank's subdomain, and a shell around it.
  coord reach_low[3], reach_high[3];
  // An atom between these bounds is within reach, and none of its images along that axis is.
  coord inner_low[3], inner_high[3];
  accum xy_slope, xz_slope, yz_slope;
  int periodic[3];
  int has_ghosts[3];
};

// Describes the grid of bins. `scaled_size` is `size` in units of LENGTH_UNIT. Where `stored` is less than `count` the
// grid is folded: distant bins share storage, so that memory follows the atoms and not the volume.
SHARED_STRUCT(BinLayout) {
  coord origin[3], size[3];
  accum inverse_size[3];
  float scaled_size[3];
  int count[3], stored[3];
  int stored_bins;
};

END_SHARED
