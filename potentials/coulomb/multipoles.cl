// The geometry that the Coulomb terms between atoms with a charge and a point dipole share.
#pragma once

#ifdef DEVICE
#define OF_MULTIPOLES
#define LONG_FORMULA

// Returns the energy, force and torque of two such atoms. With d from the neighbor to the center, and primes on the
// neighbor's charge q and dipole p, the energy is a sum of four functions of r, times
//   q q',   q (p' . d) - q' (p . d),   p . p',   and -(p . d) (p' . d).
// Each function comes as its value and -slope / r. The auxiliary output is the torque on the center.
DEVICE PairTerm between_multipoles(const PairTerm of_charges, const PairTerm of_mixed, const PairTerm of_dipoles,
                                   const PairTerm of_projections, const Pair pair) {
  const real3 d = pair.separation, own = real3_in(pair.center.extra), other = real3_in(pair.neighbor.extra);
  const real own_along = real3_dot(own, d), other_along = real3_dot(other, d);
  const real charges = pair.center.charge * pair.neighbor.charge;
  const real mixed = pair.center.charge * other_along - pair.neighbor.charge * own_along;
  const real dipoles = real3_dot(own, other), projections = -own_along * other_along;
  PairTerm term = pair_term_of(charges * of_charges.energy + mixed * of_mixed.energy + dipoles * of_dipoles.energy +
                                   projections * of_projections.energy,
                               charges * of_charges.force_over_r + mixed * of_mixed.force_over_r +
                                   dipoles * of_dipoles.force_over_r + projections * of_projections.force_over_r);
  // These are minus the energy's slopes in the two projections.
  const real by_own = pair.neighbor.charge * of_mixed.energy + other_along * of_projections.energy;
  const real by_other = own_along * of_projections.energy - pair.center.charge * of_mixed.energy;
  term.side_force = real3_plus(real3_times(by_own, own), by_other, other);
  term.aux_output = real3_cross(own, real3_plus(real3_times(by_own, d), -of_dipoles.energy, other));
  return term;
}
#endif
