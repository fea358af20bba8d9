// Applies a factor to what a force term has summed.
#include "kernels/core/status.h"

// Stores base + factor * values. A null array stands for zeros, and `result` may be either of the others.
KERNEL scale_sums(const int count, const Scale scale, GLOBAL const accum* base, GLOBAL const accum* values,
                  GLOBAL accum* result, GLOBAL const Status* status, const int slot) {
  const int k = thread_index();
  if (k >= count || is_halted(status, slot)) return;
  result[k] = (base ? base[k] : 0) + (values ? scale.factor * values[k] : 0);
}
