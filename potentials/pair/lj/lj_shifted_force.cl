// Stoddard and Ford's Lennard-Jones potential: a term in r^2 brings energy and force to 0 at the cutoff.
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
