// A pruned list holds the entries of another list that are within the cutoff on this step. Each thread keeps what it
// has read itself, so the layout is that of list_layout.h, but there is a count for each thread.
#pragma once

#include "kernels/neighbor/list_layout.h"

typedef struct {
  GLOBAL uint4* next_word;
  uint4 pending;
  uint count;
} Pruner;

// Returns a writer for this thread's part, which starts empty.
DEVICE Pruner start_pruning(GLOBAL uint4* list, const int rows) {
  Pruner pruner;
  pruner.next_word = list + first_word_of_thread(thread_index(), rows);
  pruner.pending.x = pruner.pending.y = pruner.pending.z = pruner.pending.w = 0;
  pruner.count = 0;
  return pruner;
}

DEVICE void keep_entry(Pruner* pruner, const uint entry) {
  pruner->pending = shifted_in(pruner->pending, entry);
  if (++pruner->count % ENTRIES_PER_WORD != 0) return;
  *pruner->next_word = pruner->pending;
  pruner->next_word += LIST_TILE;
}

// Keeps the entries of a word whose bit is set in `near`. Call it after the word's loads, lest they wait for its store.
DEVICE void keep_near(Pruner* pruner, const uint4 word, const uint near) {
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    if (near >> k & 1) keep_entry(pruner, entry_in(word, k));
  }
}

// Stores the thread's count, and pads its last word with its atom.
DEVICE void finish_pruning(Pruner* pruner, const int atom, GLOBAL int* counts) {
  counts[thread_index()] = pruner->count;
  while (pruner->count % ENTRIES_PER_WORD != 0) keep_entry(pruner, atom);
}
