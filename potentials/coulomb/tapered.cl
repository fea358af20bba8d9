// The Coulomb term of pair_style lj/gromacs/coul/gromacs. Beyond an inner cutoff r_in, terms in t = r - r_in bring
// energy and force smoothly to 0:
//   E = C q_i q_j (1 / r - energy_shift + cubic t^3 + quartic t^4)
// Marrink, de Vries, Mark, J Phys Chem B, 108, 750-760 (2004).
#pragma once

COULOMB_PARAMETERS(TaperedCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(1) inner_cutoff;
  IN_LENGTH(-1) energy_shift;
  IN_LENGTH(-4) cubic;
  IN_LENGTH(-5) quartic;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real t = fmax(pair.r_squared * inverse_r - p.inner_cutoff, REAL(0.0));
  const real force = inverse_r * inverse_r - t * t * (3 * p.cubic + 4 * p.quartic * t);
  return pair_term_of(weight * (inverse_r - p.energy_shift + t * t * t * (p.cubic + p.quartic * t)),
                      weight * force * inverse_r);
}
#endif
