// An exclusive prefix sum in two launches. Each thread takes SCAN_SPAN consecutive values.
#include "kernels/core/block_pool.h"
#include "kernels/core/records.h"

// Returns the sum of this thread's values.
DEVICE int sum_of_span(const int count, GLOBAL const int* values) {
  int sum = 0;
  for (int k = 0; k < SCAN_SPAN; ++k) {
    const int index = thread_index() * SCAN_SPAN + k;
    if (index < count) sum += values[index];
  }
  return sum;
}

// Writes the sum of each block's values.
KERNEL sum_blocks(const int count, GLOBAL const int* values, GLOBAL int* block_totals) {
  LOCAL_ARRAY int scratch[BLOCK_SIZE];
  const int total = running_sum(sum_of_span(count, values), scratch);
  if (local_index() == BLOCK_SIZE - 1) block_totals[block_index()] = total;
}

// Writes for each value the sum of all before it, given the totals that sum_blocks has left.
KERNEL scan_blocks(const int count, GLOBAL const int* values, GLOBAL const int* block_totals, GLOBAL int* starts) {
  LOCAL_ARRAY int scratch[BLOCK_SIZE];
  LOCAL_ARRAY int block_start;
  int partial = 0;
  for (int block = local_index(); block < block_index(); block += BLOCK_SIZE) partial += block_totals[block];
  partial = running_sum(partial, scratch);
  if (local_index() == BLOCK_SIZE - 1) block_start = partial;

  const int own = sum_of_span(count, values);
  int start = running_sum(own, scratch) - own;
  start += block_start;
  for (int k = 0; k < SCAN_SPAN; ++k) {
    const int index = thread_index() * SCAN_SPAN + k;
    if (index < count) {
      starts[index] = start;
      start += values[index];
    }
  }
}
