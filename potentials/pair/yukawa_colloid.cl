// E = contact_force / kappa exp(-kappa gap) - shift, for the gap between two spheres
#pragma once

PAIR_PARAMETERS(YukawaColloid) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) contact_force, kappa;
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
  const real force = p.contact_force * exp(-p.kappa * gap);
  return pair_term_of(force / p.kappa - p.energy_shift, force * inverse_r);
}
#endif
