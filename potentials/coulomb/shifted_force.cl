// The damped shifted force of pair_style coul/dsf and lj/cut/coul/dsf:
//   E = C q_i q_j (erfc(alpha r) / r - energy_shift - force_shift r)
// The shifts bring energy and force to 0 at the cutoff. alpha and energy_shift are in 1/distance, and force_shift is in
// 1/distance^2.
// Fennell, Gezelter, J Chem Phys, 124, 234104 (2006).
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(ShiftedForceCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) alpha, energy_shift;
  IN_LENGTH(-2) force_shift;
#ifndef DEVICE
  // Returns an atom's self energy over C q^2, in 1/distance.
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
