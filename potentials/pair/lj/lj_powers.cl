// E = strength ((sigma / r)^high - (sigma / r)^low) - shift, where high is 9 or 12, and low is 4, 5 or 6
#pragma once

PAIR_PARAMETERS(LjPowers) {
  FORMULA_CUTOFF;
  real strength;
  IN_LENGTH(1) sigma;
  real high, low, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared), ratio = p.sigma * reciprocal_root(pair.r_squared);
  const real square = p.sigma * p.sigma * inverse_r_squared, fourth = square * square;
  const real repulsion = p.strength * fourth * fourth * (p.high == 9 ? ratio : fourth);
  const real attraction = p.strength * fourth * (p.low == 4 ? 1 : p.low == 5 ? ratio : square);
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (p.high * repulsion - p.low * attraction) * inverse_r_squared);
}
#endif
