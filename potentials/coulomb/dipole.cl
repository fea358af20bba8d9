// The charges and point dipoles p of pair_style lj/cut/dipole/cut and lj/cut/dipole/long. With r from j to i,
//   E = C (q_i q_j B0 + (q_i (p_j . r) - q_j (p_i . r) + p_i . p_j) B1 - (p_i . r) (p_j . r) B2)
//   B0 = erfc(g_ewald r) / r, and B(n+1) = -(dBn/dr) / r
// g_ewald is in 1/distance, and is 0 for the plain cutoff.
// Allen and Tildesley, Computer Simulation of Liquids, Clarendon Press, Oxford, 1987.
// Toukmaji, Sagui, Board, and Darden, J Chem Phys, 113, 10913 (2000).
#pragma once

#include "potentials/coulomb/damped.cl"
#include "potentials/coulomb/multipoles.cl"

COULOMB_PARAMETERS(Dipoles) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) g_ewald;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::dipole, AuxOutput::torque};
#endif
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), inverse_r_squared = reciprocal(pair.r_squared);
  const real x = p.g_ewald * pair.r_squared * inverse_r, gaussian = exp(-x * x), step = 2 * p.g_ewald * p.g_ewald;
  // Smith's recursion gives each B from the one before.
  const real b0 =
      (p.g_ewald == 0 ? weight : gaussian * erfc_polynomial(reciprocal(1 + ERFC_RATE * x)) - (1 - weight)) * inverse_r;
  const real source = TWO_OVER_ROOT_PI * p.g_ewald * gaussian, b1 = (b0 + source) * inverse_r_squared;
  const real b2 = (3 * b1 + step * source) * inverse_r_squared,
             b3 = (5 * b2 + step * step * source) * inverse_r_squared;
  PairTerm term =
      between_multipoles(pair_term_of(b0, b1), pair_term_of(b1, b2), pair_term_of(b1, b2), pair_term_of(b2, b3), pair);
  // The CPU style corrects the force of a pair with weight 0, but not its energy.
  if (weight == 0) term.energy = 0;
  return term;
}
#endif
