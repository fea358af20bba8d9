// Berardi, Fava and Zannoni's form of the Gay-Berne potential: the Lennard-Jones energy of the gap plus gamma sigma,
// times a factor for the orientations and one for the wells' depths.
#pragma once

#include "potentials/ellipsoids/parameters.cl"

PAIR_PARAMETERS(GayBerne) {
  FORMULA_CUTOFF;
  ELLIPSOID_MEMBERS;
  real gamma, half_upsilon, mu;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::orientation, AuxOutput::torque};
#endif
};

#ifdef DEVICE
DEVICE real bulk_of(const real3 s) { return (s.x * s.y + s.z * s.z) * sqrt(s.x * s.y); }

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (p.is_sphere[0] != 0 && p.is_sphere[1] != 0) return between_spheres(p.epsilon, p.sigma, p.energy_shift, pair);
  const real3 own = REAL3_OF(p.semiaxes[0]), other = REAL3_OF(p.semiaxes[1]);
  const TensorSum shapes =
      tensor_sum(along_axes(pair.center.extra, squares_of(own)), along_axes(pair.neighbor.extra, squares_of(other)));
  const TensorSum wells = tensor_sum(along_axes(pair.center.extra, REAL3_OF(p.wells[0])),
                                     along_axes(pair.neighbor.extra, REAL3_OF(p.wells[1])));
  const PairDual r = distance_of(pair), gap = gap_between(shapes, r), depth = inverse_form(wells, r);

  const real reach = gap.value + p.gamma * p.sigma;
  const PairTerm plain = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, reach * reach);
  const PairDual crossing = dual_reciprocal(determinant_of(shapes));
  const real group_reductions = 2 * bulk_of(own) * bulk_of(other);
  const PairDual eta =
      dual_power(chain_rule(crossing, group_reductions * crossing.value, group_reductions), p.half_upsilon);
  PairDual chi = dual_power(chain_rule(depth, 2 * depth.value, 2), p.mu);
  // Beside a sphere, the CPU style's torque takes mu to be 1.
  if (p.is_sphere[1] != 0) chi.by_turn = real3_times(2, depth.by_turn);

  PairTerm term = term_with_torque(
      dual_times(chain_rule(gap, plain.energy, -plain.force_over_r * reach), dual_times(eta, chi)), pair);
  if (p.is_sphere[0] != 0) term.aux_output = make_real3(0, 0, 0);
  return term;
}
#endif
