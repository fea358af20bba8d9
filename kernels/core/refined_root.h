// A root for the few lengths that need more digits than pair arithmetic has.
#pragma once

#include "kernels/core/precision.h"

// Returns 1 / sqrt(x) to about twice the digits of a real, or as many as an accum has.
DEVICE accum refined_reciprocal_root(const accum x) {
  const accum rough = reciprocal_root((real)x);
  return rough + rough * (1 - x * rough * rough) / 2;
}
