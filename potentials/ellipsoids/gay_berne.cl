// Berardi, Fava and Zannoni's form of the Gay-Berne potential: the Lennard-Jones energy of the gap plus gamma sigma,
// times a factor for the orientations and one for the wells' depths.
#pragma once

#include "potentials/ellipsoids/parameters.cl"

PAIR_PARAMETERS(GayBerne) {
  FORMULA_CUTOFF;
  ELLIPSOID_MEMBERS;
  real gamma, half_upsilon, mu;
#ifndef DEVICE
  static constexpr PairTraits traits{State::orientation, ByProduct::torque};
#endif
};

#ifdef DEVICE
DEVICE real bulk_of(const Triple s) { return (s.x * s.y + s.z * s.z) * sqrt(s.x * s.y); }

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (p.is_sphere[0] != 0 && p.is_sphere[1] != 0) return between_spheres(p.epsilon, p.sigma, p.energy_shift, pair);
  const Triple own = TRIPLE_OF(p.semiaxes[0]), other = TRIPLE_OF(p.semiaxes[1]);
  const TensorSum shapes =
      tensor_sum(along_axes(pair.center.state, squares_of(own)), along_axes(pair.neighbor.state, squares_of(other)));
  const TensorSum wells = tensor_sum(along_axes(pair.center.state, TRIPLE_OF(p.wells[0])),
                                     along_axes(pair.neighbor.state, TRIPLE_OF(p.wells[1])));
  const Varied r = distance_of(pair), gap = gap_between(shapes, r), depth = inverse_form(wells, r);

  const real reach = gap.value + p.gamma * p.sigma;
  const PairTerm plain = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, reach * reach);
  const Varied crossing = varied_reciprocal(determinant_of(shapes));
  const real bulk = 2 * bulk_of(own) * bulk_of(other);
  const Varied eta = varied_power(varied_with(crossing, bulk * crossing.value, bulk), p.half_upsilon);
  Varied chi = varied_power(varied_with(depth, 2 * depth.value, 2), p.mu);
  // Beside a sphere, the CPU style's torque takes mu to be 1.
  if (p.is_sphere[1] != 0) chi.by_turn = triple_times(2, depth.by_turn);

  PairTerm term = term_with_torque(
      varied_times(varied_with(gap, plain.energy, -plain.force_over_r * reach), varied_times(eta, chi)), pair);
  if (p.is_sphere[0] != 0) term.by_product = triple(0, 0, 0);
  return term;
}
#endif
