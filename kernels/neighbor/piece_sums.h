// The totals of a loop that is launched once for each piece of a list.
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/neighbor/list_layout.h"

// Stores this block's sums as store_block_results does, but only in the launch for the block's own piece. The other
// blocks go through the sums too: PoCL miscompiles what follows a barrier that some blocks skip.
DEVICE void store_piece_sums(const accum* values, const int count, const int piece, GLOBAL accum* block_sums,
                             LOCAL accum* scratch) {
  REDUCE_BLOCK(values, count, 0, block_is_in_piece(piece), block_sums + block_index(), block_count(), scratch);
}
