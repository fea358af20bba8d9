// The real-space part of an Ewald sum with splitting parameter g.
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(EwaldCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) g;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const PairTerm term = damped_coulomb(p.g, EWALD_SLOPE, pair, weight);
  return pair_term_of(p.scale * term.energy, p.scale * term.force_over_r);
}
#endif
