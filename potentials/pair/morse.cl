// E = depth (exp(-2 a (r - r0)) - 2 exp(-a (r - r0))) - shift
#pragma once

PAIR_PARAMETERS(Morse) {
  FORMULA_CUTOFF;
  real depth;
  IN_LENGTH(-1) stiffness;
  IN_LENGTH(1) r0;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real decay = exp(-p.stiffness * (root(pair.r_squared, 0, inverse_r).value - p.r0));
  return pair_term_of(p.depth * decay * (decay - 2) - p.energy_shift,
                      2 * p.stiffness * p.depth * decay * (decay - 1) * inverse_r);
}
#endif
