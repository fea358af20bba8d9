// The real-space part of an Ewald sum between charges that are smeared out exponentially: from Ewald's term it takes
// (1 + r / lambda) exp(-2 r / lambda) / r.
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(SlaterCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) g, inverse_lambda;
};

#ifdef DEVICE
// The terms nearly cancel for bonded partners, and for soft particles that come close. These are the same sums,
// multiplied out.
DEVICE PairTerm near_slater_term(const real x, const real y, const real weight, const real inverse_r) {
  const real u = ERFC_RATE * x * reciprocal(1 + ERFC_RATE * x), gaussian = exp(-x * x), decay = weight * exp(-2 * y);
  // erfc_polynomial(1 - u) is 1 + linear u + curved. The mismatch is EWALD_SLOPE + ERFC_RATE linear.
  const real linear = REAL(-3.444496380), mismatch = REAL(-7.1880702180e-6);
  const real curved =
      REAL(-1e-9) +
      u * u * (REAL(5.874886615) + u * (REAL(-6.222859923) + u * (REAL(3.853875118) - u * REAL(1.061405429))));
  real enclosed = weight - decay * (1 + 2 * y * (1 + y));
  if (y < REAL(0.25)) {
    // exp(2 y) from its third power on.
    real tail = 0;
    for (int n = 16; n >= 3; --n) tail = 2 * y / n * (1 + tail);
    enclosed = 2 * decay * y * y * tail;
  }
  const real common = expm1(-x * x) + gaussian * curved + enclosed;
  return pair_term_of(
      (common + gaussian * linear * u + decay * y * (1 + 2 * y)) * inverse_r,
      (common + gaussian * x * (mismatch * (1 - u) + EWALD_SLOPE * u)) * inverse_r * inverse_r * inverse_r);
}

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = sqrt(pair.r_squared), y = r * p.inverse_lambda;
  if (r == 0) return pair_term_of(p.scale * (weight * p.inverse_lambda - EWALD_SLOPE * p.g), 0);
  if (p.g * r < REAL(0.75)) {
    const PairTerm near = near_slater_term(p.g * r, y, weight, inverse_r);
    return pair_term_of(p.scale * near.energy, p.scale * near.force_over_r);
  }
  const real decay = weight * exp(-2 * y);
  const PairTerm term = damped_coulomb(p.g, EWALD_SLOPE, pair, weight);
  return pair_term_of(
      p.scale * (term.energy - decay * (1 + y) * inverse_r),
      p.scale * (term.force_over_r - decay * (1 + 2 * y * (1 + y)) * inverse_r * inverse_r * inverse_r));
}
#endif
