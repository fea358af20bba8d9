// pair_style lj/smooth/linear, in which a term in r brings energy and force to 0 at the cutoff r_c:
//   E = V(r) - V(r_c) + F_c (r - r_c), with V = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) and F_c = -V'(r_c)
// epsilon is an energy, and sigma is a distance. As in LAMMPS, special-bond weights act on the force alone.
// Toxvaerd, Dyre, J Chem Phys, 134, 081102 (2011).
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(LjSmoothLinear) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
  // The first is V(r_c) + F_c r_c.
  real energy_shift;
  IN_LENGTH(-1) force_at_cutoff;
};

#ifdef DEVICE
#define HAS_FULL_ENERGY 1

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const PairTerm plain = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, pair.r_squared);
  const real shift_over_r = p.force_at_cutoff * reciprocal_root(pair.r_squared);
  return pair_term_of(plain.energy - p.energy_shift + shift_over_r * pair.r_squared, plain.force_over_r - shift_over_r);
}
#endif
