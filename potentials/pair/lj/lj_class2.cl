// The 9-6 potential of pair_style lj/class2 and lj/class2/coul/long:
//   E = epsilon (2 (sigma / r)^9 - 3 (sigma / r)^6) - energy_shift
// epsilon is an energy, and sigma is a distance.
// Sun, J Phys Chem B, 102, 7338-7364 (1998).
#pragma once

PAIR_PARAMETERS(LjClass2) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared);
  const real cube = p.sigma * p.sigma * p.sigma * inverse_r_squared * reciprocal_root(pair.r_squared);
  const real attraction = p.epsilon * cube * cube;
  return pair_term_of(attraction * (2 * cube - 3) - p.energy_shift, 18 * attraction * (cube - 1) * inverse_r_squared);
}
#endif
