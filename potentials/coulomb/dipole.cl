// Charges and point dipoles, as the real-space part of an Ewald sum with splitting g, or plain for g = 0.
#pragma once

#include "potentials/coulomb/damped.cl"
#include "potentials/coulomb/multipoles.cl"

COULOMB_PARAMETERS(Dipoles) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) g;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::dipole, AuxOutput::torque};
#endif
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), inverse_r_squared = reciprocal(pair.r_squared);
  const real x = p.g * pair.r_squared * inverse_r, gaussian = exp(-x * x), step = 2 * p.g * p.g;
  // Smith's recursion: each is -slope / r of the one before.
  const real b0 =
      (p.g == 0 ? weight : gaussian * erfc_polynomial(reciprocal(1 + ERFC_RATE * x)) - (1 - weight)) * inverse_r;
  const real source = TWO_OVER_ROOT_PI * p.g * gaussian, b1 = (b0 + source) * inverse_r_squared;
  const real b2 = (3 * b1 + step * source) * inverse_r_squared,
             b3 = (5 * b2 + step * step * source) * inverse_r_squared;
  PairTerm term =
      between_multipoles(pair_term_of(b0, b1), pair_term_of(b1, b2), pair_term_of(b1, b2), pair_term_of(b2, b3), pair);
  // The CPU style corrects the force of a pair with weight 0, but not its energy.
  if (weight == 0) term.energy = 0;
  return term;
}
#endif
