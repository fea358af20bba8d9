// Charges and point dipoles, with each term's energy and force brought to 0 at the cutoff.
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
