// Fennell and Gezelter's damped shifted force: E = erfc(alpha r) / r - energy_shift - force_shift r
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(ShiftedForceCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) alpha, energy_shift;
  IN_LENGTH(-2) force_shift;
#ifndef DEVICE
  double self_energy() const { return -energy_shift.value / 2 - alpha.value / std::sqrt(M_PI); }
#endif
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const PairTerm term = damped_coulomb(p.alpha, TWO_OVER_ROOT_PI, pair, weight);
  const real shift_over_r = p.force_shift * reciprocal_root(pair.r_squared);
  return pair_term_of(term.energy - p.energy_shift - shift_over_r * pair.r_squared, term.force_over_r + shift_over_r);
}
#endif
