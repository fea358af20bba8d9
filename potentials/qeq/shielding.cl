// The shielded and tapered interaction of two unit charges, which ReaxFF and its charge equilibration share:
//   J(r) = Tap(r) / (r^3 + gamma_ij^-3)^(1/3),  Tap = (1 - x)^4 (1 + 4 x + 10 x^2 + 20 x^3)
// x runs from 0 at the start of the taper to 1 at the cutoff. Lengths are in the host's units.
#pragma once

#include "kernels/core/precision.h"

// Returns x^exponent for a positive x, good to a few units in the last place for numbers of ordinary size.
DEVICE real quick_power(const real x, const real exponent) {
#if INLINE_PTX && !defined(_DOUBLE_DOUBLE)
  real logarithm, result;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(x));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent * logarithm));
  return result;
#else
  return exp(exponent * log(x));
#endif
}

// Multiplied out, this polynomial would lose two digits near the cutoff.
DEVICE Dual taper(const real r, const real start, const real inverse_width) {
  const real x = (r - start) * inverse_width, y = 1 - x, y_cubed = y * y * y;
  return make_dual(y_cubed * y * (1 + x * (4 + x * (10 + 20 * x))), -140 * inverse_width * x * x * x * y_cubed);
}
