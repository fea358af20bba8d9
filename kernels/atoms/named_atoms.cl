// Gives a few atoms what host code has computed for them.
#include "kernels/core/precision.h"

// Adds `count` values, three for each of the distinct `rows`, to those rows of `vectors`.
KERNEL add_to_rows(const int count, GLOBAL const int* rows, GLOBAL const accum* values, GLOBAL accum* vectors) {
  const int k = thread_index();
  if (k < count) vectors[(int64)rows[k / 3] * 3 + k % 3] += values[k];
}
