// The real-space part of an Ewald sum, for pair_style coul/long, lj/cut/tip4p/long and the styles that end in
// coul/long:
//   E = scale C q_i q_j erfc(g_ewald r) / r
// g_ewald is in 1/distance, and scale has no unit. In all Coulomb terms, C is the Coulomb constant over the dielectric
// constant, and the pair loop supplies C q_i q_j.
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(EwaldCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) g_ewald;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const PairTerm term = damped_coulomb(p.g_ewald, EWALD_SLOPE, pair, weight);
  return pair_term_of(p.scale * term.energy, p.scale * term.force_over_r);
}
#endif
