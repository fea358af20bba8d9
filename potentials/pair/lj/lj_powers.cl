// pair_style lj96/cut and lj/spica (also named lj/sdk), and the dispersion of lj/spica/coul/long:
//   E = C epsilon ((sigma / r)^high - (sigma / r)^low) - energy_shift
// high is 9 or 12, and low is 4, 5 or 6. C is the style's prefactor for those powers, C epsilon is an energy, and sigma
// is a distance.
// For lj/spica: Shinoda, DeVane, Klein, Mol Sim, 33, 27-36 (2007).
#pragma once

PAIR_PARAMETERS(LjPowers) {
  FORMULA_CUTOFF;
  real C_epsilon;
  IN_LENGTH(1) sigma;
  real high, low, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared), ratio = p.sigma * reciprocal_root(pair.r_squared);
  const real square = p.sigma * p.sigma * inverse_r_squared, fourth = square * square;
  const real repulsion = p.C_epsilon * fourth * fourth * (p.high == 9 ? ratio : fourth);
  const real attraction = p.C_epsilon * fourth * (p.low == 4 ? 1 : p.low == 5 ? ratio : square);
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (p.high * repulsion - p.low * attraction) * inverse_r_squared);
}
#endif
