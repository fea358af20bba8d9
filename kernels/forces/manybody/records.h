// What the host and the kernels share about the many-body loop.
#pragma once

#include "kernels/core/records.h"

BEGIN_SHARED

enum {
  // A ghost's row holds a force, then a tally.
  GHOST_ROW = 3 + TALLY_COUNT,
  // The loop over environments keeps so many of a center's separations in local memory. A word has a bit for each.
  NEAREST_NEIGHBORS = 32,
};

// These are the parameters of the kernel many_body_forces.
SHARED_STRUCT(ManyBodyLaunch) { int atoms, rows, elements, slot; };

// This gives the step and the length of the fixed-point arrays; see kernels/forces/manybody/scatter.h.
SHARED_STRUCT(ScatterFormat) {
  accum unit_per_step;
  real steps_per_unit;
  int atoms;
};

END_SHARED
