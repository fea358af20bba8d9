// The dispersion of pair_style lj/sf/dipole/sf. A term in r^2 brings energy and force to 0 at the cutoff r_c:
//   E = V(r) - V(r_c) - V'(r_c) (r^2 - r_c^2) / (2 r_c), with V = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
// epsilon is an energy, and sigma is a distance.
// Stoddard and Ford, Phys Rev A, 8, 1504 (1973).
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(LjShiftedForce) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const PairTerm here = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, pair.r_squared);
  const PairTerm edge = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, p.cutoff_squared);
  return pair_term_of(here.energy - edge.energy + edge.force_over_r * (pair.r_squared - p.cutoff_squared) / 2,
                      here.force_over_r - edge.force_over_r);
}
#endif
