// Warnings that a kernel leaves behind the flag for faults; see lib/faults.h.
#pragma once

#include "kernels/precision.h"

DEVICE void raise_warning(GLOBAL int* faults, const KernelWarning warning) {
  // The count stops growing, so that it cannot wrap around.
  if (faults[1] >= WARNINGS_KEPT) return;
  const int place = atomic_add(faults + 1, 1);
  if (place < WARNINGS_KEPT) ((GLOBAL KernelWarning*)(faults + 2))[place] = warning;
}
