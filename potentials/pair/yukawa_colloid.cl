// pair_style yukawa/colloid, the screened repulsion of two spheres with the radii r_i and r_j:
//   E = A / kappa exp(-kappa (r - (r_i + r_j))) - energy_shift
// A is in energy/distance, and kappa is in 1/distance. The radii are the atoms' extra data.
// Safran, Statistical Thermodynamics of Surfaces, Interfaces, and Membranes, Westview Press (2003).
#pragma once

PAIR_PARAMETERS(YukawaColloid) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) A, kappa;
  real energy_shift;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::radius};
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const Length r = root(pair.r_squared, pair.lost_square, inverse_r);
  const real gap = r.value - (pair.center.extra.x + pair.neighbor.extra.x) + r.remainder;
  const real force = p.A * exp(-p.kappa * gap);
  return pair_term_of(force / p.kappa - p.energy_shift, force * inverse_r);
}
#endif
