// The charges and point dipoles p of pair_style lj/sf/dipole/sf. Each term's energy and force reach 0 at the cutoff.
// With r from j to i, and x = r / r_c,
//   E = scale C (q_i q_j (1 - x)^2 / r + (q_i (p_j . r) - q_j (p_i . r)) (1 - 3 x^2 + 2 x^3) / r^3
//                + (p_i . p_j / r^3 - 3 (p_i . r) (p_j . r) / r^5) (1 - 4 x^3 + 3 x^4))
// scale has no unit.
// Allen and Tildesley, Computer Simulation of Liquids, Clarendon Press, Oxford, 1987.
#pragma once

#include "potentials/coulomb/multipoles.cl"

COULOMB_PARAMETERS(ShiftedForceDipoles) {
  FORMULA_CUTOFF;
  real scale;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::dipole, AuxOutput::torque};
#endif
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r_squared = reciprocal(pair.r_squared), x2 = pair.r_squared / p.cutoff_squared, x = sqrt(x2);
  const real first = weight * p.scale * reciprocal_root(pair.r_squared), third = first * inverse_r_squared;
  const real fifth = 3 * third * inverse_r_squared, taper = 1 + x2 * x * (3 * x - 4);
  return between_multipoles(pair_term_of(first * (1 - x) * (1 - x), third * (1 - x2)),
                            pair_term_of(third * (1 + x2 * (2 * x - 3)), fifth * (1 - x2)),
                            pair_term_of(third * taper, fifth * (1 - x2 * x2)),
                            pair_term_of(fifth * taper, fifth * inverse_r_squared * (5 + x2 * x * (3 * x - 8))), pair);
}
#endif
