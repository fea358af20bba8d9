// Takes the columns of a snapshot out of per-atom arrays. All lengths count 32-bit words.
#include "kernels/core/prelude.h"

// Copies `taken` words of each row, from word `first` on, to the block that begins at `start` in `snapshot`. The block
// has the host's order. One thread moves one word.
KERNEL take_columns(const int count, const int width, const int first, const int taken, const int start,
                    const int is_sorted, GLOBAL const int* host_index, GLOBAL const uint* rows, GLOBAL uint* snapshot) {
  const int i = thread_index() / taken;
  const int k = thread_index() % taken;
  if (i >= count) return;
  snapshot[start + (is_sorted ? host_index[i] : i) * taken + k] = rows[(int64)i * width + first + k];
}
