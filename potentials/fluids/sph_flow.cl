// pair_style sph/taitwater and sph/lj: smoothed particle hydrodynamics with artificial viscosity. With Lucy's kernel W
// of range h, the separation r and the relative velocity v, the repulsive force is
//   F = -m_i m_j (P_i / rho_i^2 + P_j / rho_j^2 + 2 tail + Pi) dW/dr
//   Pi = -viscosity h (c_i + c_j) / (rho_i + rho_j) min(v . r, 0) / (r^2 + h^2 / 100)
// The cutoff is h, and the viscosity has no unit. The host works out each atom's pressure P and sound speed c from the
// style's equation of state. The auxiliary outputs are the rates of change of the center's energy and density.
// Monaghan and Gingold, Journal of Computational Physics, 52, 374-389 (1983).
#pragma once

#include "potentials/fluids/lucy_kernel.cl"

PAIR_PARAMETERS(SphFlow) {
  FORMULA_CUTOFF;
  // This is m_i m_j times the kernel's steepness.
  IN_LENGTH(-2) strength;
  real viscosity, center_mass;
  // This is added to each atom's P / rho^2.
  real tail;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{ExtraData::from_host, AuxOutput::for_host}.with_velocities();

  // Returns an atom's extra data: rho, P / rho^2 and c.
  static ExtraValues extra(double density, double pressure, double sound_speed) {
    return {density, pressure / (density * density), sound_speed};
  }
  // Returns the pressure by Tait's equation of state, P = B ((rho / rho0)^7 - 1).
  static double tait_pressure(double density, double rho0, double B) { return B * (std::pow(density / rho0, 7) - 1); }
  // Returns `tail` for the Lennard-Jones fluid beyond the kernel's range, in reduced units.
  static double lennard_jones_tail(double range) {
    return 11.1701 * (1.5 / std::pow(range, 3) - 1 / std::pow(range, 9));
  }
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real4 own = pair.center.extra, other = pair.neighbor.extra;
  const real recession = v_dot_r(pair), coupling = p.strength * lucy_fade(p.cutoff_squared, pair);
  const real mu = -sqrt(p.cutoff_squared) * fmin(recession, REAL(0.0)) / (pair.r_squared + p.cutoff_squared / 100);
  const real viscous = p.viscosity * (own.z + other.z) * mu / (own.x + other.x);
  PairTerm term = pair_term_of(0, coupling * (own.y + other.y + 2 * p.tail + viscous));
  term.aux_output =
      real3_times(-recession / LENGTH_UNIT, make_real3(term.force_over_r / 2, coupling / p.center_mass, 0));
  return term;
}
#endif
