// Warren's many-body DPD: an attraction, and a repulsion of shorter range that grows with the two densities. The state
// is the density.
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(ManyBodyDpd) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) attraction, repulsion, friction, amplitude;
  IN_LENGTH(1) repulsion_cutoff;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{ExtraData::from_host}.with_velocities();
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (!have_direction(pair)) return pair_term_of(0, 0);
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r,
             cutoff = sqrt(p.cutoff_squared);
  const real w = 1 - r / cutoff, near = fmax(1 - r / p.repulsion_cutoff, REAL(0.0));
  const real pull = p.attraction * w, push = p.repulsion * (pair.center.extra.x + pair.neighbor.extra.x) * near;
  const real bath =
      thermostat_force(p.friction, p.amplitude, w, recession_of(pair) * inverse_r, gaussians_of(pair).first, pair);
  return pair_term_of((pull * cutoff * w + push * p.repulsion_cutoff * near) / 2, (pull + push + bath) * inverse_r);
}
#endif
