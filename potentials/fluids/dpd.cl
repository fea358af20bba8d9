// Groot and Warren's dissipative particle dynamics. With w = 1 - r / cutoff, E = repulsion cutoff w^2 / 2.
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(Dpd) {
  FORMULA_CUTOFF;
  // The noise's scale has the amplitude's dependence on the time step.
  IN_LENGTH(-1) repulsion, friction, amplitude;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{}.with_velocities();
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), cutoff = sqrt(p.cutoff_squared);
  const real w = 1 - pair.r_squared * inverse_r * reciprocal(cutoff);
  // The noise of a special pair goes with the root of its weight, so that its temperature stays.
  const real amplitude = pair.weight == 1 ? p.amplitude : p.amplitude * reciprocal_root(pair.weight);
  const real force = p.repulsion * w + thermostat_force(p.friction, amplitude, w, recession_of(pair) * inverse_r,
                                                        gaussians_of(pair).first, pair);
  const bool acts = have_direction(pair);
  return pair_term_of(acts ? p.repulsion * cutoff * w * w / 2 : 0, acts ? force * inverse_r : 0);
}
#endif
