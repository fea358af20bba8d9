// pair_style yukawa:
//   E = a exp(-kappa r) / r - energy_shift
// a is in energy distance, and kappa is in 1/distance.
#pragma once

PAIR_PARAMETERS(Yukawa) {
  FORMULA_CUTOFF;
  IN_LENGTH(1) a;
  IN_LENGTH(-1) kappa;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), decay = p.kappa * root(pair.r_squared, 0, inverse_r).value;
  const real energy = p.a * exp(-decay) * inverse_r;
  return pair_term_of(energy - p.energy_shift, energy * (1 + decay) * reciprocal(pair.r_squared));
}
#endif
