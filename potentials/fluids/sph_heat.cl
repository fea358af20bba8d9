// Cleary and Monaghan's heat conduction between smoothed particles. The state is the energy in two parts, and the
// density. The by-product is the rate of change of the center's energy.
#pragma once

#include "potentials/fluids/lucy_kernel.cl"

PAIR_PARAMETERS(SphHeat) {
  FORMULA_CUTOFF;
  real conductance;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::from_host, AuxOutput::for_host};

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
