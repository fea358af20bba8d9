// Sums and maxima across the threads of a block. Every thread of the block must make the same calls.
#pragma once

#include "kernels/core/precision.h"

#if HAS_SHUFFLES && INLINE_PTX
// Returns the value of the lane whose index is this lane's XOR `lane_mask`.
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
#elif HAS_SHUFFLES
#define shuffle_xor(value, lane_mask) lane_xor((accum)(value), lane_mask)
#endif

#if HAS_SHUFFLES
#define SHUFFLE_LANES SIMD_LANES
#else
#define SHUFFLE_LANES 1
#endif

// Returns the value that a maximum or a sum starts from.
DEVICE accum neutral_value(const bool is_maximum) { return is_maximum ? -INFINITY : 0; }
DEVICE accum combined(const accum a, const accum b, const bool is_maximum) { return is_maximum ? fmax(a, b) : a + b; }

// Reduces each aligned group of `lanes` threads, a power of two, in a fixed order. The group's first thread gets the
// result. `scratch` holds BLOCK_SIZE values.
DEVICE accum lane_result(accum value, const bool is_maximum, const int lanes, LOCAL accum* scratch) {
#if HAS_SHUFFLES
  for (int distance = 1; distance < lanes && distance < SHUFFLE_LANES; distance *= 2) {
    value = combined(value, shuffle_xor(value, distance), is_maximum);
  }
#endif
  if (lanes > SHUFFLE_LANES) {
    const int thread = local_index();
    scratch[thread] = value;
    block_barrier();
    if (thread % lanes == 0) {
      for (int other = SHUFFLE_LANES; other < lanes; other += SHUFFLE_LANES) {
        value = combined(value, scratch[thread + other], is_maximum);
      }
    }
    block_barrier();
  }
  return value;
}

// Sums over each aligned group of `lanes` threads; see lane_result.
DEVICE accum lane_sum(const accum value, const int lanes, LOCAL accum* scratch) {
  return lane_result(value, /*is_maximum=*/false, lanes, scratch);
}

// Sums each component over each aligned group of `lanes` threads; see lane_result.
DEVICE accum3 lane_sum_vector(const accum3 v, const int lanes, LOCAL accum* scratch) {
  accum3 sum;
  sum.x = lane_sum(v.x, lanes, scratch);
  sum.y = lane_sum(v.y, lanes, scratch);
  sum.z = lane_sum(v.z, lanes, scratch);
  return sum;
}

// Reduces each of `count` values over the block, in a fixed order. It is a sum, unless the value's bit in
// `maxima` is set. Value k's result goes to results[k * stride] if `stores` holds. `scratch` holds BLOCK_SIZE values.
#if HAS_SHUFFLES && BLOCK_SIZE % SIMD_LANES == 0
// Reduces `count` values over each group of SIMD_LANES threads, and leaves the results at the start of its `scratch`.
DEVICE void reduce_lanes(const accum* values, const int count, const uint maxima, LOCAL accum* scratch) {
  const int lane = local_index() % SIMD_LANES;
  LOCAL accum* results = scratch + local_index() - lane;
  if (maxima != 0) {
#pragma unroll
    for (int k = 0; k < count; ++k) {
      const accum result = lane_result(values[k], maxima >> k & 1, SIMD_LANES, scratch);
      if (lane == 0) results[k] = result;
    }
    return;
  }
  // Each exchange also halves the sums that a lane carries on with, so that seven take 9 shuffles and not 35.
  accum sums[SIMD_LANES];
  int left = count, column = 0;
#pragma unroll
  for (int k = 0; k < SIMD_LANES; ++k) sums[k] = k < count ? values[k] : 0;
#pragma unroll
  for (int distance = 1; distance < SIMD_LANES; distance *= 2) {
    const bool is_odd = (lane & distance) != 0;
    if (left <= 1) {
      sums[0] += shuffle_xor(sums[0], distance);
      continue;
    }
#pragma unroll
    for (int k = 0; k < SIMD_LANES / 2; ++k) {
      if (2 * k >= left) continue;
      const accum even = sums[2 * k], odd = 2 * k + 1 < left ? sums[2 * k + 1] : 0;
      sums[k] = (is_odd ? odd : even) + shuffle_xor(is_odd ? even : odd, distance);
    }
    left = (left + 1) / 2, column += lane & distance;
  }
  if (column == lane && lane < count) results[lane] = sums[0];
}

// All values share one barrier, so there may be no more of them than lanes.
#define REDUCE_BLOCK(values, count, maxima, stores, results, stride, scratch)                       \
  do {                                                                                              \
    reduce_lanes(values, count, maxima, scratch);                                                   \
    block_barrier();                                                                                \
    if (local_index() < (count) && (stores)) {                                                      \
      accum result = (scratch)[local_index()];                                                      \
      for (int other = SIMD_LANES; other < BLOCK_SIZE; other += SIMD_LANES)                         \
        result = combined(result, (scratch)[local_index() + other], (maxima) >> local_index() & 1); \
      (results)[(int64)local_index() * (stride)] = result;                                          \
    }                                                                                               \
    block_barrier();                                                                                \
  } while (0)
#else
#define REDUCE_BLOCK(values, count, maxima, stores, results, stride, scratch)              \
  _Pragma("unroll") for (int k = 0; k < (count); ++k) {                                    \
    const accum result = lane_result((values)[k], (maxima) >> k & 1, BLOCK_SIZE, scratch); \
    if (local_index() == 0 && (stores)) (results)[(int64)k * (stride)] = result;           \
  }
#endif

// Leaves this block's result for each of `count` values in `block_sums`, column by column; see REDUCE_BLOCK.
DEVICE void store_block_results(const accum* values, const int count, const uint maxima, GLOBAL accum* block_sums,
                                LOCAL accum* scratch) {
  REDUCE_BLOCK(values, count, maxima, true, block_sums + block_index(), block_count(), scratch);
}
