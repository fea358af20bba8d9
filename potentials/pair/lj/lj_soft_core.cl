// Beutler's soft core: E = 4 epsilon (1 / s^2 - 1 / s) - shift, with s = core + (r / sigma)^6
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
