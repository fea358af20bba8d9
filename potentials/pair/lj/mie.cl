// E = strength ((sigma / r)^high - (sigma / r)^low) - shift
#pragma once

PAIR_PARAMETERS(Mie) {
  FORMULA_CUTOFF;
  real strength;
  IN_LENGTH(1) sigma;
  real high, low, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared), log_ratio = log(p.sigma * p.sigma * inverse_r_squared) / 2;
  const real repulsion = p.strength * exp(p.high * log_ratio), attraction = p.strength * exp(p.low * log_ratio);
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (p.high * repulsion - p.low * attraction) * inverse_r_squared);
}
#endif
