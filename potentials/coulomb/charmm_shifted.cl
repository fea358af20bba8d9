// The Coulomb term of pair_style lj/charmmfsw/coul/charmmfsh, whose energy and force are 0 at the cutoff r_c:
//   E = C q_i q_j (1 - r / r_c)^2 / r
// inverse_cutoff is 1 / r_c.
// Steinbach, Brooks, J Comput Chem, 15, 667 (1994).
#pragma once

COULOMB_PARAMETERS(CharmmShiftedCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) inverse_cutoff;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), ratio = pair.r_squared * inverse_r * p.inverse_cutoff;
  const real common = weight * inverse_r * (1 - ratio);
  // The square of the root would have twice its error.
  return pair_term_of(common * (1 - ratio), common * (1 + ratio) * reciprocal(pair.r_squared));
}
#endif
