// pair_style edpd, DPD with energy conservation. With T the mean of the two temperatures, and k_B = 1, the force along
// the unit vector n between two particles with the relative velocity v, and the heat that flows to i, are
//   F = A T w - gamma w^s (n . v) + sigma w^(s/2) xi / sqrt(dt), with w = 1 - r / r_c
//   q = k w_T^s_T (1 / T_i - 1 / T_j) + sqrt(2 k) w_T^(s_T/2) xi' / sqrt(dt), with w_T = 1 - r / r_ct
//       + (w^s (gamma (n . v)^2 - sigma^2 / m) - sigma w^(s/2) (n . v) xi) / (Cv_i + Cv_j)
//   sigma^2 = 2 gamma T_i T_j / T, and k = kappa Cv_i Cv_j T^2
// xi and xi' are Gaussian random numbers. A T is a force, gamma is in force/velocity, and r_c and r_ct are distances.
// The extra data are the temperature, in two parts, and the heat capacity Cv. The auxiliary output is q.
// Li, Tang, Lei, Caswell, Karniadakis, J Comput Phys, 265, 113-127 (2014).
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(EnergyDpd) {
  FORMULA_CUTOFF;
  real A, gamma, s, inverse_mass;
  IN_LENGTH(1) r_ct;
  real kappa, s_T;
  // s and kappa are each multiplied by 1 + c[0] (T - 1) + ... + c[3] (T - 1)^4, with these coefficients.
  real s_series[4], kappa_series[4];
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{ExtraData::from_host, AuxOutput::for_host}.with_velocities();
#endif
};

#ifdef DEVICE
#define LONG_FORMULA
#define FACTOR_AT(t, series) (1 + (t) * ((series)[0] + (t) * ((series)[1] + (t) * ((series)[2] + (t) * (series)[3]))))

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (!have_direction(pair)) return pair_term_of(0, 0);
  const real4 own = pair.center.extra, other = pair.neighbor.extra;
  const real inverse_r = reciprocal_root(pair.r_squared), r = sqrt(pair.r_squared), cutoff = sqrt(p.cutoff_squared);
  const real mean = ((own.x + other.x) + (own.y + other.y)) / 2, product = (own.x + own.y) * (other.x + other.y);
  const real w = fmax(1 - r / cutoff, REAL(0.0)), speed = v_dot_r(pair) * inverse_r;
  const real w_R = pow(w, fmax(p.s * FACTOR_AT(mean - 1, p.s_series), REAL(0.01)) / 2);
  const real variance = 2 * p.gamma * product / mean;
  const Gaussians noise = gaussians_of(pair);
  const real conservative = p.A * mean * w,
             thermostat = thermostat_force(p.gamma, sqrt(variance), w_R, speed, noise.first, pair);
  PairTerm term =
      pair_term_of(conservative * w * cutoff * LENGTH_UNIT / 2, (conservative + thermostat) * inverse_r * LENGTH_UNIT);

  if (r < p.r_ct) {
    const real w_RT = pow(1 - r / p.r_ct, p.s_T / 2);
    const real conductance = own.z * other.z * p.kappa * FACTOR_AT(mean - 1, p.kappa_series) * mean * mean;
    const real conducted = conductance * w_RT * w_RT * ((other.x - own.x) + (other.y - own.y)) / product;
    const real dissipated =
        w_R * (w_R * (p.gamma * speed * speed - variance * p.inverse_mass) - sqrt(variance) * speed * noise.first);
    // What one atom gains at random, the other loses.
    const int side = (pair.center.id > pair.neighbor.id) - (pair.center.id < pair.neighbor.id);
    term.aux_output.x = conducted + dissipated / (own.z + other.z) +
                        side * sqrt(2 * conductance) * w_RT * pair.noise.scale * noise.second;
  }
  return term;
}
#endif
