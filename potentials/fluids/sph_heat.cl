// pair_style sph/heatconduction, Cleary and Monaghan's heat conduction between smoothed particles. With Lucy's
// kernel W,
//   de_i/dt = 2 D m_i m_j / (m_i + m_j) (1 / rho_i + 1 / rho_j) (e_i - e_j) (dW/dr) / r
// The diffusion coefficient D is in distance^2/time. The extra data are the internal energy e, in two parts, and the
// density rho. The auxiliary output is de_i/dt, and there is no force.
#pragma once

#include "potentials/fluids/lucy_kernel.cl"

PAIR_PARAMETERS(SphHeat) {
  FORMULA_CUTOFF;
  real conductance;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::from_host, AuxOutput::for_host};

  // Returns the parameters of two types. `conductance` takes in D, the masses and the kernel's steepness.
  static SphHeat of(double range, int dimensions, double diffusivity, double mass, double other_mass) {
    return {range, diffusivity * 2 * mass * other_mass / (mass + other_mass) * lucy_steepness(range, dimensions)};
  }
#endif
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real4 own = pair.center.extra, other = pair.neighbor.extra;
  PairTerm term = pair_term_of(0, 0);
  term.aux_output.x = p.conductance * lucy_fade(p.cutoff_squared, pair) * (1 / own.z + 1 / other.z) *
                      ((other.x - own.x) + (other.y - own.y));
  return term;
}
#endif
