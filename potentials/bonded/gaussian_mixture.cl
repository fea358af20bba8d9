// The Boltzmann inverse of a distribution that is a sum of Gaussians, for bond_style and angle_style gaussian:
//   E = -k_B T ln(sum of A_i / (w_i sqrt(pi / 2)) exp(-2 (x - x_i)^2 / w_i^2))
// For each peak the table holds its height A_i / (w_i sqrt(pi / 2)), its center x_i and 2 / w_i^2.
// Milano, Goudeau, Mueller-Plathe, J Polym Sci B, 43, 871 (2005).
#pragma once

#ifdef DEVICE
DEVICE ValueAndGradient gaussian_mixture(const ValueAndGradient x, const accum kT, GLOBAL const accum* peaks,
                                         const int count) {
  // The least exponent is taken out of the sum, which would underflow far from every peak.
  accum least = 0;
  for (int k = 0; k < count; ++k) {
    const accum d = x.value - peaks[3 * k + 1], exponent = peaks[3 * k + 2] * d * d;
    least = k == 0 ? exponent : fmin(least, exponent);
  }
  accum sum = 0, pull = 0;
  for (int k = 0; k < count; ++k) {
    const accum d = x.value - peaks[3 * k + 1], share = peaks[3 * k] * exp(least - peaks[3 * k + 2] * d * d);
    sum += share, pull += 2 * share * peaks[3 * k + 2] * d;
  }
  return function_of(x, kT * (least - log(sum)), kT * pull / sum);
}
#endif
