// The totals of a loop that is launched once for each piece of a list.
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/neighbor/list_layout.h"

// Stores this block's sums as store_block_results does, but only in the launch for the block's own piece. The other
// blocks go through the sums too: PoCL miscompiles what follows a barrier that some blocks skip.
DEVICE void store_piece_sums(const accum* values, const int count, const int piece, GLOBAL accum* block_sums,
                             LOCAL accum* scratch) {
#pragma unroll
  for (int k = 0; k < count; ++k) {
    const accum sum = lane_sum(values[k], BLOCK_SIZE, scratch);
    if (local_index() == 0 && block_is_in_piece(piece)) block_sums[(int64)k * block_count() + block_index()] = sum;
  }
}
