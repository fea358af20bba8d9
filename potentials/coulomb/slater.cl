// The Coulomb term of pair_style coul/slater/long and dpd/coul/slater/long, which is the real-space part of an Ewald
// sum between charges that are smeared out exponentially:
//   E = scale C q_i q_j (erfc(g_ewald r) - (1 + r / lambda) exp(-2 r / lambda)) / r
// g_ewald is in 1/distance, the decay length lambda is a distance, and scale has no unit.
// Gonzalez-Melchor, Mayoral, Velazquez, and Alejandre, J Chem Phys, 125, 224107 (2006).
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(SlaterCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) g_ewald, inverse_lambda;
};

#ifdef DEVICE
// Returns the term of two close unit charges, for x = g_ewald r and y = r / lambda. The parts nearly cancel for bonded
// partners, and for soft particles that come close, so here the sums are multiplied out.
DEVICE PairTerm near_slater_term(const real x, const real y, const real weight, const real inverse_r) {
  const real u = ERFC_RATE * x * reciprocal(1 + ERFC_RATE * x), gaussian = exp(-x * x), decay = weight * exp(-2 * y);
  // erfc_polynomial(1 - u) is 1 + linear u + curved. The mismatch is EWALD_SLOPE + ERFC_RATE linear.
  const real linear = REAL(-3.444496380), mismatch = REAL(-7.1880702180e-6);
  const real curved =
      REAL(-1e-9) +
      u * u * (REAL(5.874886615) + u * (REAL(-6.222859923) + u * (REAL(3.853875118) - u * REAL(1.061405429))));
  real enclosed = weight - decay * (1 + 2 * y * (1 + y));
  if (y < REAL(0.25)) {
    // Sum the series of exp(2 y) from its third power on.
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
  if (r == 0) return pair_term_of(p.scale * (weight * p.inverse_lambda - EWALD_SLOPE * p.g_ewald), 0);
  if (p.g_ewald * r < REAL(0.75)) {
    const PairTerm near = near_slater_term(p.g_ewald * r, y, weight, inverse_r);
    return pair_term_of(p.scale * near.energy, p.scale * near.force_over_r);
  }
  const real decay = weight * exp(-2 * y);
  const PairTerm term = damped_coulomb(p.g_ewald, EWALD_SLOPE, pair, weight);
  return pair_term_of(
      p.scale * (term.energy - decay * (1 + y) * inverse_r),
      p.scale * (term.force_over_r - decay * (1 + 2 * y * (1 + y)) * inverse_r * inverse_r * inverse_r));
}
#endif
