// Fills a table of NeighborHistograms, whose 64-bit counts are the analysis's integers. Integers add up alike in any
// order.
#pragma once

#include "kernels/output/structure/walk.h"

// A block gathers so many of the first counts in local memory, which spares most of the contention.
#define COUNTS_IN_BLOCK 4096

typedef NeighborHistograms Parameters;
typedef struct {
  int counts[COUNTS_IN_BLOCK];
} Scratch;

typedef struct {
  LOCAL int* in_block;
  GLOBAL int64* totals;
  int size_in_block, types, bins;
} Counter;

DEVICE void add_one(const Counter counter, const int place) {
  if (place < counter.size_in_block) {
    atomic_add(counter.in_block + place, 1);
  } else {
    atomic_add_wide(counter.totals + place, 1);
  }
}

DEVICE void count_in_bin(const Counter counter, const int histogram, const int bin) {
  add_one(counter, counter.types + histogram * counter.bins + bin);
}

// Clears the block's counts, and counts the central atom. All threads must call it.
DEVICE Counter start_counting(const NeighborHistograms p, const Walk* walk, const Center center,
                              const AnalysisArrays arrays, LOCAL Scratch* scratch) {
  Counter counter;
  counter.in_block = scratch->counts, counter.totals = (GLOBAL int64*)arrays.integers;
  counter.types = walk->launch.types, counter.bins = p.bins;
  counter.size_in_block = min(counter.types + p.histograms * p.bins, COUNTS_IN_BLOCK);
  for (int k = local_index(); k < counter.size_in_block; k += BLOCK_SIZE) counter.in_block[k] = 0;
  block_barrier();
  if (center.is_selected && center.lane == 0) add_one(counter, type_of(center.postype));
  return counter;
}

// Adds the block's counts to the totals. All threads must call it.
DEVICE void finish_counting(const Counter counter) {
  block_barrier();
  for (int k = local_index(); k < counter.size_in_block; k += BLOCK_SIZE) {
    if (counter.in_block[k] != 0) atomic_add_wide(counter.totals + k, counter.in_block[k]);
  }
}
