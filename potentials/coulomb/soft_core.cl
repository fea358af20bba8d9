// E = scale erfc(g r) / sqrt(r^2 + core), where g is 0 without a long-range sum. As in LAMMPS, with one the force is
// not exactly the energy's slope.
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(SoftCoreCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(2) core;
  IN_LENGTH(-1) g;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse = reciprocal_root(pair.r_squared + p.core), x = p.g * sqrt(pair.r_squared), gaussian = exp(-x * x);
  const real share = p.g == 0 ? weight : gaussian * erfc_polynomial(reciprocal(1 + ERFC_RATE * x)) - (1 - weight);
  return pair_term_of(p.scale * share * inverse,
                      p.scale * (share + EWALD_SLOPE * x * gaussian) * inverse * inverse * inverse);
}
#endif
