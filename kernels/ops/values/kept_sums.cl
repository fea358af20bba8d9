// Leaves a task's sums in the Status, where later tasks read them as values.
#pragma once

enum { MOST_KEPT_SUMS = 6 };

SHARED_STRUCT(KeptSums) { accum sums[MOST_KEPT_SUMS]; };
SHARED_STRUCT(KeepSums) { int count; };

#ifdef DEVICE

DEVICE void keep_sums(const KeepSums p, LOCAL KeptSums* state, const Scene scene) {
  for (int k = 0; k < p.count; ++k) state->sums[k] = scene.sums[k];
}

#endif
