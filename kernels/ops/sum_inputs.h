// How one block finishes the sums of earlier launches. The host defines
//   SUM_COUNT, MAXIMA   how many sums there are, and which of those are maxima
//   SCALAR_INPUTS       the calls of add_rows or add_ranks, which add to an array `sums`
#pragma once

#include "kernels/core/lanes.h"

#define ROWS_AT_ONCE 4

// Adds this thread's part of `count` columns, from `first` on, to the sums from `target` on.
DEVICE void add_rows(accum* sums, const int target, const int first, const int count, GLOBAL const accum* columns,
                     const int rows) {
#pragma unroll 1
  for (int start = local_index(); start < rows; start += ROWS_AT_ONCE * BLOCK_SIZE) {
#pragma unroll
    for (int row = start, n = 0; n < ROWS_AT_ONCE; ++n, row += BLOCK_SIZE) {
#pragma unroll
      for (int k = 0; k < count; ++k) {
        const bool is_maximum = MAXIMA >> (target + k) & 1;
        const accum value = row < rows ? columns[(first + k) * rows + row] : neutral_value(is_maximum);
        sums[target + k] = combined(sums[target + k], value, is_maximum);
      }
    }
  }
}

// Adds this thread's part of the sums that sum_for_ranks has found on each of so many ranks.
DEVICE void add_ranks(accum* sums, GLOBAL const accum* of_ranks, const int ranks) {
  for (int rank = local_index(); rank < ranks; rank += BLOCK_SIZE) {
#pragma unroll
    for (int k = 0; k < SUM_COUNT; ++k) sums[k] = combined(sums[k], of_ranks[rank * SUM_COUNT + k], MAXIMA >> k & 1);
  }
}

// Declares `sums`, with this thread's part of each.
#define TAKE_INPUTS()                                                                             \
  accum sums[SUM_COUNT + 1];                                                                      \
  _Pragma("unroll") for (int k = 0; k < SUM_COUNT; ++k) sums[k] = neutral_value(MAXIMA >> k & 1); \
  SCALAR_INPUTS
