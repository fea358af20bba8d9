// Sums across the threads of a block. Every thread of the block must make the same calls.
#pragma once

#include "kernels/precision.h"

#if HAS_SHUFFLES
DEVICE accum shuffle_xor(const accum value, const int lane_mask) {
  accum result;
#ifdef _SINGLE_SINGLE
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=f"(result) : "f"(value), "r"(lane_mask));
#else
  asm volatile(
      "{ .reg .b32 low, high; mov.b64 {low, high}, %1;"
      "shfl.sync.bfly.b32 low, low, %2, 31, -1; shfl.sync.bfly.b32 high, high, %2, 31, -1;"
      "mov.b64 %0, {low, high}; }"
      : "=d"(result)
      : "d"(value), "r"(lane_mask));
#endif
  return result;
}
#define SHUFFLE_LANES SIMD_LANES
#else
#define SHUFFLE_LANES 1
#endif

// Sums each aligned group of `lanes` threads, a power of two, in a fixed order. The group's first thread gets the sum.
// `scratch` holds BLOCK_SIZE values.
DEVICE accum lane_sum(accum value, const int lanes, LOCAL accum* scratch) {
#if HAS_SHUFFLES
  for (int distance = 1; distance < lanes && distance < SHUFFLE_LANES; distance *= 2) {
    value += shuffle_xor(value, distance);
  }
#endif
  if (lanes > SHUFFLE_LANES) {
    const int thread = local_index();
    scratch[thread] = value;
    block_barrier();
    if (thread % lanes == 0) {
      for (int other = SHUFFLE_LANES; other < lanes; other += SHUFFLE_LANES) value += scratch[thread + other];
    }
    block_barrier();
  }
  return value;
}

DEVICE Vector lane_sum_vector(const Vector v, const int lanes, LOCAL accum* scratch) {
  Vector sum;
  sum.x = lane_sum(v.x, lanes, scratch);
  sum.y = lane_sum(v.y, lanes, scratch);
  sum.z = lane_sum(v.z, lanes, scratch);
  return sum;
}

// Leaves this block's sum of each of `count` values in `block_sums`, for the host to add up in order.
DEVICE void store_block_sums(const accum* values, const int count, GLOBAL accum* block_sums, LOCAL accum* scratch) {
#pragma unroll
  for (int k = 0; k < count; ++k) {
    const accum sum = lane_sum(values[k], BLOCK_SIZE, scratch);
    if (local_index() == 0) block_sums[block_index() * count + k] = sum;
  }
}
