// pair_style lj/gromacs, lj/smooth and lj/cubic, and the dispersion of lj/gromacs/coul/gromacs. Beyond an inner cutoff
// r_in, a polynomial in t = r - r_in is added to the Lennard-Jones potential V (lj/gromacs), or takes its place (the
// others):
//   E = V(r) - energy_shift for r < r_in, and beyond it
//   E = keeps_lj V(r) + constant_term + linear t + quadratic t^2 + cubic t^3 + quartic t^4 - energy_shift
// epsilon is an energy, sigma is a distance, and the coefficient of t^n is in energy/distance^n.
// For lj/cubic: Holian and Ravelo, Phys Rev B, 51, 11275 (1995).
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(LjTapered) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
  real energy_shift;
  IN_LENGTH(2) inner_squared;
  // This is 1 if the Lennard-Jones term goes on beyond the inner cutoff, or else 0.
  real keeps_lj;
  real constant_term;
  IN_LENGTH(-1) linear;
  IN_LENGTH(-2) quadratic;
  IN_LENGTH(-3) cubic;
  IN_LENGTH(-4) quartic;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  PairTerm term = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, pair.r_squared);
  if (pair.r_squared >= p.inner_squared) {
    const real inverse_r = reciprocal_root(pair.r_squared);
    const real t = root(pair.r_squared, 0, inverse_r).value - sqrt(p.inner_squared);
    const real slope = p.linear + t * (2 * p.quadratic + t * (3 * p.cubic + t * 4 * p.quartic));
    term.energy =
        p.keeps_lj * term.energy + p.constant_term + t * (p.linear + t * (p.quadratic + t * (p.cubic + t * p.quartic)));
    term.force_over_r = p.keeps_lj * term.force_over_r - slope * inverse_r;
  }
  term.energy -= p.energy_shift;
  return term;
}
#endif
