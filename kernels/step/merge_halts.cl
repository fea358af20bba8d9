// Makes all ranks halt on the same turn.
#include "kernels/core/status.h"

// Gives the turn of this parity the reasons to halt that any of the ranks has found for it.
KERNEL merge_halts(const int ranks, const int slot, GLOBAL const int* of_ranks, GLOBAL Status* status) {
  if (thread_index() != 0) return;
  for (int rank = 0; rank < ranks; ++rank) status->halted[slot] |= of_ranks[rank];
}
