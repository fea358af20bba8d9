// Adds up what several force terms and fixes have tallied for each atom.
#include "kernels/core/records.h"
#include "kernels/forces/centroid_virial.h"
#include "kernels/output/tallies/records.h"

// Each thread takes one atom. The inputs that are not needed are null.
KERNEL add_up_tallies(const TallySumLaunch launch, GLOBAL const accum* input0, GLOBAL const accum* input1,
                      GLOBAL const accum* input2, GLOBAL const accum* input3, GLOBAL const accum* input4,
                      GLOBAL const accum* input5, GLOBAL const accum* input6, GLOBAL const accum* input7,
                      GLOBAL accum* rows) {
  const int64 atom = thread_index();
  if (atom >= launch.atoms) return;
  GLOBAL const accum* const inputs[TALLY_INPUTS] = {input0, input1, input2, input3, input4, input5, input6, input7};
  GLOBAL accum* row = rows + atom * launch.columns;
  accum sums[CENTROID_COUNT];
#pragma unroll
  for (int k = 0; k < CENTROID_COUNT; ++k) sums[k] = launch.adds && k < launch.columns ? row[k] : 0;
#pragma unroll
  for (int n = 0; n < TALLY_INPUTS; ++n) {
    if (!inputs[n]) continue;
    const bool is_centroid = launch.centroid_inputs >> n & 1;
    GLOBAL const accum* own =
        inputs[n] + (is_centroid ? atom * CENTROID_COUNT : atom * TALLY_COUNT + (launch.columns > 1));
#pragma unroll
    for (int k = 0; k < CENTROID_COUNT; ++k) {
      if (k < launch.columns) sums[k] += own[is_centroid || k < 6 ? k : k - 3];
    }
  }
#pragma unroll
  for (int k = 0; k < CENTROID_COUNT; ++k) {
    if (k < launch.columns) row[k] = sums[k];
  }
}
