// Dissipative particle dynamics, for pair_style dpd, dpd/tstat and dpd/coul/slater/long. The force along the unit
// vector n between two particles with the relative velocity v is
//   F = A w - gamma w^2 (n . v) + sigma w xi / sqrt(dt), with w = 1 - r / r_c, and E = A r_c w^2 / 2
// xi is a Gaussian random number of unit variance. A is a force, gamma is in force/velocity, and the noise's
// amplitude is sigma = sqrt(2 k_B T gamma).
// Groot and Warren, J Chem Phys, 107, 4423-35 (1997).
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(Dpd) {
  FORMULA_CUTOFF;
  // The noise's scale supplies 1 / sqrt(dt), and for dpd/tstat also the root of k_B T.
  IN_LENGTH(-1) A, gamma, sigma;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{}.with_velocities();
#endif
};

#ifdef DEVICE
#define LONG_FORMULA

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared), inverse_cutoff = reciprocal_root(p.cutoff_squared);
  const real w = 1 - pair.r_squared * inverse_r * inverse_cutoff, cutoff = p.cutoff_squared * inverse_cutoff;
  // The noise of a special pair goes with the root of its weight, so that its temperature stays.
  const real amplitude = pair.weight == 1 ? p.sigma : p.sigma * reciprocal_root(pair.weight);
  const real force =
      p.A * w + thermostat_force(p.gamma, amplitude, w, v_dot_r(pair) * inverse_r, gaussians_of(pair).first, pair);
  const bool acts = have_direction(pair);
  return pair_term_of(acts ? p.A * cutoff * w * w / 2 : 0, acts ? force * inverse_r : 0);
}
#endif
