// Smoothed particle hydrodynamics with Monaghan's artificial viscosity. The by-products are the rates of change of the
// center's energy and density.
#pragma once

#include "potentials/fluids/lucy_kernel.cl"

PAIR_PARAMETERS(SphFlow) {
  FORMULA_CUTOFF;
  // Both masses times the kernel's steepness.
  IN_LENGTH(-2) strength;
  real viscosity, center_mass;
  // Added to each atom's pressure over its squared density.
  real tail;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{ExtraData::from_host, AuxOutput::for_host}.with_velocities();

  static ExtraValues extra(double density, double pressure, double sound_speed) {
    return {density, pressure / (density * density), sound_speed};
  }
  static double tait_pressure(double density, double rest_density, double stiffness) {
    return stiffness * (std::pow(density / rest_density, 7) - 1);
  }
  /// For the Lennard-Jones fluid beyond the kernel's range.
  static double lennard_jones_tail(double range) {
    return 11.1701 * (1.5 / std::pow(range, 3) - 1 / std::pow(range, 9));
  }
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real4 own = pair.center.extra, other = pair.neighbor.extra;
  const real recession = recession_of(pair), coupling = p.strength * lucy_fade(p.cutoff_squared, pair);
  const real approach =
      -sqrt(p.cutoff_squared) * fmin(recession, REAL(0.0)) / (pair.r_squared + p.cutoff_squared / 100);
  const real viscous = p.viscosity * (own.z + other.z) * approach / (own.x + other.x);
  PairTerm term = pair_term_of(0, coupling * (own.y + other.y + 2 * p.tail + viscous));
  term.aux_output =
      real3_times(-recession / LENGTH_UNIT, make_real3(term.force_over_r / 2, coupling / p.center_mass, 0));
  return term;
}
#endif
