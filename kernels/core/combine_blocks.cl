// The second stage of a reduction: `slices` blocks for each column of what store_block_results left.
#include "kernels/core/lanes.h"

// Reduces each of `slices` slices of each column to one value, from results[start] on. A column gets its maximum if its
// bit in `maxima` is set, and otherwise its sum.
KERNEL combine_blocks(const int blocks, const int slices, const uint maxima, const int start,
                      GLOBAL const accum* block_sums, GLOBAL accum* results) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int index = block_index() / slices;
  const bool is_maximum = maxima >> index & 1;
  GLOBAL const accum* column = block_sums + (int64)index * blocks;
  accum value = neutral_value(is_maximum);
#pragma unroll 8
  for (int k = block_index() % slices * BLOCK_SIZE + local_index(); k < blocks; k += slices * BLOCK_SIZE) {
    value = combined(value, column[k], is_maximum);
  }
  value = lane_result(value, is_maximum, BLOCK_SIZE, scratch);
  if (local_index() == 0) results[start + block_index()] = value;
}
