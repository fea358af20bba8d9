// Votes and shuffles among the 32 lanes of a warp, all of which must make the same calls. Only for IN_WARPS kernels.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"

#if IN_WARPS

DEVICE int lane_index(void) { return (uint)local_index() % WARP_SIZE; }
DEVICE void lane_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// Returns a mask with a bit for each lane in which the condition holds.
DEVICE uint lanes_where(const bool holds) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(lanes)
               : "r"((uint)holds));
  return lanes;
}

// Returns the number of lanes in a mask.
DEVICE int count_of(const uint lanes) { return popcount(lanes); }
// Returns how many lanes of a mask come before this one.
DEVICE int rank_among(const uint lanes) { return count_of(lanes & ((1u << lane_index()) - 1)); }

// Returns the `value` that another lane has passed.
DEVICE int value_in_lane(const int value, const int lane) {
  int result;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(value), "r"(lane));
  return result;
}

// Returns this warp's index in its block. The shuffle tells the compiler that the warp stays together.
DEVICE int warp_in_block(void) { return value_in_lane((uint)local_index() / WARP_SIZE, 0); }
// Returns this warp's index in the whole launch.
DEVICE int warp_index(void) { return block_index() * (BLOCK_SIZE / WARP_SIZE) + warp_in_block(); }

#endif
