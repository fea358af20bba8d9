// The Lennard-Jones potential, less a shift. Beyond an inner cutoff a polynomial in the excess is added to it, or takes
// its place.
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(LjTapered) {
  FORMULA_CUTOFF;
  real epsilon;
  IN_LENGTH(1) sigma;
  real energy_shift;
  IN_LENGTH(2) inner_squared;
  // 1 if the Lennard-Jones term goes on beyond the inner cutoff, or 0.
  real goes_on;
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
        p.goes_on * term.energy + p.constant_term + t * (p.linear + t * (p.quadratic + t * (p.cubic + t * p.quartic)));
    term.force_over_r = p.goes_on * term.force_over_r - slope * inverse_r;
  }
  term.energy -= p.energy_shift;
  return term;
}
#endif
