// Lets the threads of a block pool their uneven work, and take it up again evenly and in a fixed order.
#pragma once

#include "kernels/core/precision.h"

// Returns the sum of `value` over this thread and those before it in the block.
DEVICE int running_sum(int value, LOCAL int* scratch) {
  for (int distance = 1; distance < BLOCK_SIZE; distance *= 2) {
    scratch[local_index()] = value;
    block_barrier();
    if (local_index() >= distance) value += scratch[local_index() - distance];
    block_barrier();
  }
  return value;
}

// Jobs are of two kinds, so that the threads of a warp can get jobs that take the same branches.
typedef struct {
  // These are running sums of the threads' numbers of jobs.
  int ends[2][BLOCK_SIZE];
} Pool;

// Names the thread that has brought a job, and which of its jobs that is.
typedef struct {
  int thread, rank;
} Job;

// Puts so many jobs of kind 0 or 1 into the pool, and returns the number of all. Every thread of the block must call
// it.
DEVICE int fill_pool(LOCAL Pool* pool, const int count, const int kind) {
  const int of_first_kind = running_sum(kind == 0 ? count : 0, pool->ends[0]);
  const int of_second_kind = running_sum(kind == 0 ? 0 : count, pool->ends[1]);
  pool->ends[0][local_index()] = of_first_kind, pool->ends[1][local_index()] = of_second_kind;
  block_barrier();
  return pool->ends[0][BLOCK_SIZE - 1] + pool->ends[1][BLOCK_SIZE - 1];
}

// Returns one of the pool's jobs. Those of the first kind come first.
DEVICE Job job_in(LOCAL const Pool* pool, int index) {
  const int of_first_kind = pool->ends[0][BLOCK_SIZE - 1], kind = index >= of_first_kind;
  if (kind) index -= of_first_kind;
  int low = 0;
  for (int high = BLOCK_SIZE - 1; low < high;) {
    const int middle = (low + high) / 2;
    const bool is_later = pool->ends[kind][middle] <= index;
    low = is_later ? middle + 1 : low, high = is_later ? high : middle;
  }
  const Job job = {low, index - (low > 0 ? pool->ends[kind][low - 1] : 0)};
  return job;
}
