// The polynomial in which AMOEBA gives every bending energy: E = K2 d^2 + K3 d^3 + K4 d^4 + K5 d^5 + K6 d^6.
// Ponder et al, J Phys Chem B, 114, 2549-2564 (2010).
#pragma once

#ifdef DEVICE
// `k` holds K2 to K6.
DEVICE ValueAndGradient bend_polynomial(const ValueAndGradient d, const accum* k) {
  accum value = 0, slope = 0;
#pragma unroll
  for (int power = 6; power >= 2; --power) {
    value = value * d.value + k[power - 2];
    slope = slope * d.value + power * k[power - 2];
  }
  return function_of(d, value * d.value * d.value, slope * d.value);
}
#endif
