// The Coulomb term of pair_style coul/cut, coul/debye, lj/cut/coul/cut, lj/cut/coul/debye and buck/coul/cut:
//   E = scale C q_i q_j exp(-kappa r) / r
// kappa is the inverse Debye length, in 1/distance, and is 0 for Coulomb's law. scale has no unit.
#pragma once

COULOMB_PARAMETERS(ScreenedCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) kappa;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r;
  const real energy = weight * p.scale * inverse_r * (p.kappa == 0 ? 1 : quick_exp(-p.kappa, r));
  return pair_term_of(energy, energy * (1 + p.kappa * r) * inverse_r * inverse_r);
}
#endif
