// E = scale exp(-kappa r) / r. Without screening it is Coulomb's law.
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
