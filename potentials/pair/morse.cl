// pair_style morse:
//   E = D0 (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))) - energy_shift
// D0 is an energy, alpha is in 1/distance, and r0 is a distance.
#pragma once

PAIR_PARAMETERS(Morse) {
  FORMULA_CUTOFF;
  real D0;
  IN_LENGTH(-1) alpha;
  IN_LENGTH(1) r0;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real decay = exp(-p.alpha * (root(pair.r_squared, 0, inverse_r).value - p.r0));
  return pair_term_of(p.D0 * decay * (decay - 2) - p.energy_shift,
                      2 * p.alpha * p.D0 * decay * (decay - 1) * inverse_r);
}
#endif
