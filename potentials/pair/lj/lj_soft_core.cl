// pair_style lj/cut/soft, and the dispersion of lj/cut/coul/cut/soft and lj/cut/coul/long/soft:
//   E = 4 lambda^n epsilon (1 / s^2 - 1 / s) - energy_shift, with s = alpha_LJ (1 - lambda)^2 + (r / sigma)^6
// `epsilon` includes lambda^n, and is an energy. `core` is alpha_LJ (1 - lambda)^2, and sigma is a distance.
// Beutler, Mark, van Schaik, Gerber, van Gunsteren, Chem Phys Lett, 222, 529 (1994).
#pragma once

PAIR_PARAMETERS(LjSoftCore) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
  real core, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_sigma_squared = reciprocal(p.sigma * p.sigma), square = pair.r_squared * inverse_sigma_squared;
  const real inverse_s = reciprocal(p.core + square * square * square), attraction = 4 * p.epsilon * inverse_s;
  return pair_term_of(attraction * (inverse_s - 1) - p.energy_shift,
                      attraction * (12 * inverse_s - 6) * inverse_s * square * square * inverse_sigma_squared);
}
#endif
