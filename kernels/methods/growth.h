// Exponentials for the operations on scalars.
#pragma once

#include "kernels/core/precision.h"

// Returns exp(x) - 1. One thread takes dozens of these in a row, nearly all of tiny arguments, for which a short series
// is exact to the last bit. Other arguments are halved until they are tiny.
DEVICE accum gain(accum x) {
  int halvings = 0;
#pragma unroll 1
  for (; fabs(x) > ACCUM(0.015625) && halvings < 64; ++halvings) x /= 2;
  const accum square = x * x;
  const accum low = ACCUM(0.5) + x * (ACCUM(1.0) / 6), middle = ACCUM(1.0) / 24 + x * (ACCUM(1.0) / 120);
  const accum high = ACCUM(1.0) / 720 + x * (ACCUM(1.0) / 5040);
  accum result = x + square * (low + square * (middle + square * high));
#pragma unroll 1
  for (; halvings > 0; --halvings) result *= 2 + result;
  return result;
}

DEVICE accum growth(const accum x) { return 1 + gain(x); }

// Returns sinh(x) / x by its series up to x^8, which is what LAMMPS's rigid bodies take for it.
DEVICE accum sinh_over_argument(const accum x) {
  const accum square = x * x;
  return 1 + square * (ACCUM(1.0) / 6 +
                       square * (ACCUM(1.0) / 120 + square * (ACCUM(1.0) / 5040 + square * (ACCUM(1.0) / 362880))));
}
