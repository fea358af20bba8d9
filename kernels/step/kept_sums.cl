// Operations on scalars that keep a task's sums in the Status; see lib/step/kept_sums.h.
#pragma once

SHARED_STRUCT(KeptValues) { accum values[8]; };
SHARED_STRUCT(KeepSums) { int count, padding; };

#ifdef DEVICE

#include "kernels/ops/scene.h"

DEVICE void keep_sums(const KeepSums p, LOCAL KeptValues* state, const Scene scene) {
  for (int k = 0; k < p.count; ++k) state->values[k] = scene.sums[k];
}

// Adds a sum to the first value, keeps it as the second, and sets the third.
DEVICE void add_to_total(LOCAL KeptValues* state, const Scene scene) {
  state->values[0] += scene.sums[0];
  state->values[1] = scene.sums[0], state->values[2] = 1;
}

#endif
