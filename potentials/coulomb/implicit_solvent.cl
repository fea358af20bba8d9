// The Coulomb term of pair_style lj/charmm/coul/charmm/implicit, whose dielectric constant is the distance in the
// host's units. With the switch S of charmm_switch.cl:
//   E = C q_i q_j S(r) / r^2
// MacKerell et al, J Phys Chem, 102, 3586 (1998).
#pragma once

#ifdef DEVICE
#include "potentials/pair/lj/charmm_switch.cl"
#endif

COULOMB_PARAMETERS(ImplicitSolvent) {
  FORMULA_CUTOFF;
  IN_LENGTH(2) inner_squared;
  IN_LENGTH(-2) inverse_span;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const CharmmSwitch taper = {p.inner_squared, p.inverse_span};
  const Dual S = charmm_switch(taper, pair.r_squared);
  const real inverse_r_squared = inverse_of_square(pair.r_squared), bare = weight * inverse_r_squared / LENGTH_UNIT;
  return pair_term_of(bare * S.value, 2 * bare * (S.value * inverse_r_squared - S.slope));
}
#endif
