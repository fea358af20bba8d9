// pair_style gayberne, for two ellipsoids whose surfaces are h apart, along the direction n between their centers:
//   E = 4 epsilon (rho^12 - rho^6) eta chi, with rho = sigma / (h + gamma sigma)
//   eta = (2 s_1 s_2 / det G)^(upsilon / 2), with s = (a b + c^2) sqrt(a b) for the semiaxes a, b, c
//   chi = (2 n . B^-1 n)^mu
// G is the sum of the two tensors of squared semiaxes, and B that of the two tensors of `wells`. epsilon is an energy,
// sigma and the semiaxes are distances, and gamma, upsilon and mu have no unit.
// Berardi, Fava, Zannoni, Chem Phys Lett, 297, 8-14 (1998).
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
// Returns s for the three semiaxes.
DEVICE real shape_factor(const real3 s) { return (s.x * s.y + s.z * s.z) * sqrt(s.x * s.y); }

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (p.is_sphere[0] != 0 && p.is_sphere[1] != 0) return between_spheres(p.epsilon, p.sigma, p.energy_shift, pair);
  const real3 own = REAL3_OF(p.semiaxes[0]), other = REAL3_OF(p.semiaxes[1]);
  const TensorSum shapes =
      tensor_sum(along_axes(pair.center.extra, squares_of(own)), along_axes(pair.neighbor.extra, squares_of(other)));
  const TensorSum wells = tensor_sum(along_axes(pair.center.extra, REAL3_OF(p.wells[0])),
                                     along_axes(pair.neighbor.extra, REAL3_OF(p.wells[1])));
  const PairDual r = distance_of(pair), gap = gap_between(shapes, r), well_form = inverse_form(wells, r);

  const real shifted_gap = gap.value + p.gamma * p.sigma;
  const PairTerm plain = lennard_jones(4 * p.epsilon, p.sigma * p.sigma, shifted_gap * shifted_gap);
  const PairDual inverse_determinant = dual_reciprocal(determinant_of(shapes));
  const real numerator = 2 * shape_factor(own) * shape_factor(other);
  const PairDual eta =
      dual_power(chain_rule(inverse_determinant, numerator * inverse_determinant.value, numerator), p.half_upsilon);
  PairDual chi = dual_power(chain_rule(well_form, 2 * well_form.value, 2), p.mu);
  // Beside a sphere, the CPU style's torque takes mu to be 1.
  if (p.is_sphere[1] != 0) chi.by_turn = real3_times(2, well_form.by_turn);

  PairTerm term = term_with_torque(
      dual_times(chain_rule(gap, plain.energy, -plain.force_over_r * shifted_gap), dual_times(eta, chi)), pair);
  if (p.is_sphere[0] != 0) term.aux_output = make_real3(0, 0, 0);
  return term;
}
#endif
