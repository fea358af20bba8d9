// DPD with energy conservation, after Li, Tang, Lei, Caswell and Karniadakis. The state is the temperature in two
// parts, and the heat capacity. The by-product is the heat that flows to the center. Boltzmann's constant is 1.
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(EnergyDpd) {
  FORMULA_CUTOFF;
  real repulsion, friction, exponent, inverse_mass;
  IN_LENGTH(1) heat_cutoff;
  real conductivity, heat_exponent;
  // The coefficients of T - 1 and its powers in the factors on the exponent and on the conductivity.
  real exponent_series[4], conductivity_series[4];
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
  const real w = fmax(1 - r / cutoff, REAL(0.0)), speed = recession_of(pair) * inverse_r;
  const real reach = pow(w, fmax(p.exponent * FACTOR_AT(mean - 1, p.exponent_series), REAL(0.01)) / 2);
  const real variance = 2 * p.friction * product / mean;
  const Gaussians noise = gaussians_of(pair);
  const real push = p.repulsion * mean * w,
             bath = thermostat_force(p.friction, sqrt(variance), reach, speed, noise.first, pair);
  PairTerm term = pair_term_of(push * w * cutoff * LENGTH_UNIT / 2, (push + bath) * inverse_r * LENGTH_UNIT);

  if (r < p.heat_cutoff) {
    const real heat_reach = pow(1 - r / p.heat_cutoff, p.heat_exponent / 2);
    const real conductance =
        own.z * other.z * p.conductivity * FACTOR_AT(mean - 1, p.conductivity_series) * mean * mean;
    const real conducted = conductance * heat_reach * heat_reach * ((other.x - own.x) + (other.y - own.y)) / product;
    const real dissipated = reach * (reach * (p.friction * speed * speed - variance * p.inverse_mass) -
                                     sqrt(variance) * speed * noise.first);
    // What one atom gains at random, the other loses.
    const int side = (pair.center.id > pair.neighbor.id) - (pair.center.id < pair.neighbor.id);
    term.aux_output.x = conducted + dissipated / (own.z + other.z) +
                        side * sqrt(2 * conductance) * heat_reach * pair.noise.scale * noise.second;
  }
  return term;
}
#endif
