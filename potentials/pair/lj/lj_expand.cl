// pair_style lj/expand, and the dispersion of lj/expand/coul/long:
//   E = 4 epsilon ((sigma / (r - delta))^12 - (sigma / (r - delta))^6) - energy_shift
// epsilon is an energy, and sigma and delta are distances. The cutoff here includes delta.
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(LjExpand) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma, delta;
  real energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const Length r = root(pair.r_squared, pair.lost_square, inverse_r);
  const real gap = r.value - p.delta + r.remainder;
  const PairTerm term = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, gap * gap);
  return pair_term_of(term.energy - p.energy_shift, term.force_over_r * gap * inverse_r);
}
#endif
