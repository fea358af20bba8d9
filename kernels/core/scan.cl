// An exclusive prefix sum in two launches. Each thread takes SCAN_SPAN consecutive values.
#include "kernels/core/block_pool.h"
#include "kernels/core/records.h"

typedef struct __attribute__((aligned(16))) {
  int values[SCAN_SPAN];
} ScanSpan;

// Returns whether all of this thread's values exist, so that they can be moved in wide words.
DEVICE bool is_whole(const int count) { return thread_index() < count / SCAN_SPAN; }

// Returns this thread's values, with zeros for those that do not exist.
DEVICE ScanSpan own_span(const int count, GLOBAL const int* values) {
  if (is_whole(count)) return ((GLOBAL const ScanSpan*)values)[thread_index()];
  ScanSpan span;
#pragma unroll
  for (int k = 0; k < SCAN_SPAN; ++k) {
    const int index = thread_index() * SCAN_SPAN + k;
    span.values[k] = index < count ? values[index] : 0;
  }
  return span;
}

DEVICE int sum_of_span(const ScanSpan span) {
  int sum = 0;
#pragma unroll
  for (int k = 0; k < SCAN_SPAN; ++k) sum += span.values[k];
  return sum;
}

// Writes the sum of each block's values.
KERNEL sum_blocks(const int count, GLOBAL const int* values, GLOBAL int* block_totals) {
  LOCAL_ARRAY int scratch[BLOCK_SIZE];
  const int total = running_sum(sum_of_span(own_span(count, values)), scratch);
  if (local_index() == BLOCK_SIZE - 1) block_totals[block_index()] = total;
}

// Writes for each value the sum of all before it, given the totals that sum_blocks has left.
KERNEL scan_blocks(const int count, GLOBAL const int* values, GLOBAL const int* block_totals, GLOBAL int* starts) {
  LOCAL_ARRAY int scratch[BLOCK_SIZE];
  LOCAL_ARRAY int block_start;
  const ScanSpan span = own_span(count, values);
  int partial = 0;
  for (int block = local_index(); block < block_index(); block += BLOCK_SIZE) partial += block_totals[block];
  partial = running_sum(partial, scratch);
  if (local_index() == BLOCK_SIZE - 1) block_start = partial;

  const int own = sum_of_span(span);
  int start = running_sum(own, scratch) - own;
  start += block_start;
  ScanSpan before;
#pragma unroll
  for (int k = 0; k < SCAN_SPAN; ++k) before.values[k] = start, start += span.values[k];
  if (is_whole(count)) {
    ((GLOBAL ScanSpan*)starts)[thread_index()] = before;
    return;
  }
#pragma unroll
  for (int k = 0; k < SCAN_SPAN; ++k) {
    const int index = thread_index() * SCAN_SPAN + k;
    if (index < count) starts[index] = before.values[k];
  }
}
