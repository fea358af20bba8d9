// The Coulomb term of pair_style lj/cut/coul/cut/soft and lj/cut/coul/long/soft:
//   E = lambda^n C q_i q_j erfc(g_ewald r) / sqrt(alpha_C (1 - lambda)^2 + r^2)
// `scale` is lambda^n, and `core` is alpha_C (1 - lambda)^2, in distance^2. g_ewald is in 1/distance, and is 0 without
// a long-range sum. As in LAMMPS, with one the force is not exactly the energy's slope.
// Beutler, Mark, van Schaik, Gerber, van Gunsteren, Chem Phys Lett, 222, 529 (1994).
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(SoftCoreCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(2) core;
  IN_LENGTH(-1) g_ewald;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse = reciprocal_root(pair.r_squared + p.core), x = p.g_ewald * sqrt(pair.r_squared),
             gaussian = exp(-x * x);
  const real share = p.g_ewald == 0 ? weight : gaussian * erfc_polynomial(reciprocal(1 + ERFC_RATE * x)) - (1 - weight);
  return pair_term_of(p.scale * share * inverse,
                      p.scale * (share + EWALD_SLOPE * x * gaussian) * inverse * inverse * inverse);
}
#endif
