// pair_style mdpd, many-body DPD. Beside the dissipative and random forces of dpd.cl, it has the conservative force
//   F = A w_c + B (rho_i + rho_j) w_d, with w_c = 1 - r / r_c and w_d = max(1 - r / r_d, 0)
// A attracts where it is negative, and B repels over the shorter range r_d. A and B rho are forces, gamma is in
// force/velocity, and r_c and r_d are distances. The extra data is the local density rho.
// Li, Hu, Wang, Ma, Zhou, Phys Fluids, 25, 072103 (2013).
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(ManyBodyDpd) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) A, B, gamma, sigma;
  IN_LENGTH(1) r_d;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{ExtraData::from_host}.with_velocities();
#endif
};

#ifdef DEVICE
#define LONG_FORMULA

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (!have_direction(pair)) return pair_term_of(0, 0);
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r,
             cutoff = sqrt(p.cutoff_squared);
  const real w_c = 1 - r / cutoff, w_d = fmax(1 - r / p.r_d, REAL(0.0));
  const real attraction = p.A * w_c, repulsion = p.B * (pair.center.extra.x + pair.neighbor.extra.x) * w_d;
  const real thermostat =
      thermostat_force(p.gamma, p.sigma, w_c, v_dot_r(pair) * inverse_r, gaussians_of(pair).first, pair);
  return pair_term_of((attraction * cutoff * w_c + repulsion * p.r_d * w_d) / 2,
                      (attraction + repulsion + thermostat) * inverse_r);
}
#endif
