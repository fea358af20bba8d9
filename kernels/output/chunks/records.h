// What the host and the kernels share about chunks.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// A cell takes 16 bytes; see chunk_sums.cl.
enum { CHUNK_CELL_BYTES = 16 };

// Each atom has a row of `width` numbers: its chunk from 1, or 0, and then its terms. Each chunk has a row as wide: its
// number of atoms, and then what their terms reduce to. On the way, a chunk's atoms are dealt out to `copies` rows of
// cells, which `lanes` threads put together. Both are powers of two.
typedef struct {
  int atoms, chunks, width, copies, lanes, finds_maxima, slot;
} ChunkLaunch;

END_SHARED
