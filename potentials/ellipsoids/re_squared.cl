// pair_style resquared, the RE-squared potential of two ellipsoids whose surfaces are h apart:
//   E = -A / 36 (1 + 3 eta chi sigma / h) P(1 / 2)
//       + A / 2025 (sigma / h)^6 (1 + 45 / 56 eta chi sigma / h) P(60^(-1/3))
//   P(k) = product of a / (a + k h) over the semiaxes a of both ellipsoids
// eta depends on the curvatures, and chi on the relative well depths. `epsilon` is the Hamaker constant A, an energy,
// and sigma and the semiaxes are distances. A sphere here is a point particle.
// Everaers and Ejtehadi, Phys Rev E, 67, 041710 (2003).
// Babadi, Ejtehadi, Everaers, J Comp Phys, 219, 770-779 (2006).
#pragma once

#include "potentials/ellipsoids/parameters.cl"

PAIR_PARAMETERS(ReSquared) {
  FORMULA_CUTOFF;
  ELLIPSOID_MEMBERS;
#ifndef DEVICE
  static constexpr PairTraits traits{ExtraData::orientation, AuxOutput::torque};
#endif
};

#ifdef DEVICE
DEVICE real product_of(const real3 s) { return s.x * s.y * s.z; }

// Returns one body's factor of P and its slope in the gap: `size` over the product of the semiaxes, each grown by
// `rate` times the gap.
DEVICE Dual size_factor(const real size, const real3 s, const real rate, const real gap) {
  const real3 inverses =
      make_real3(reciprocal(s.x + rate * gap), reciprocal(s.y + rate * gap), reciprocal(s.z + rate * gap));
  const real share = size * product_of(inverses);
  return make_dual(share, -rate * share * (inverses.x + inverses.y + inverses.z));
}

// Returns eta for two ellipsoids, given their tensors of squared semiaxes and the products of their semiaxes.
DEVICE PairDual curvature_factor(const Tensor own, const Tensor other, const real own_size, const real other_size,
                                 const PairDual r) {
  const Tensor none = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  // These are the inverse squares of the ellipsoids' radii along the line of centers, and their roots.
  const PairDual own_form = inverse_form(tensor_sum(own, none), r),
                 other_form = inverse_form(tensor_sum(none, other), r);
  const PairDual own_root = dual_root(own_form), other_root = dual_root(other_form);
  const TensorSum blend = tensor_sum(tensor_times(own_root.value, own), tensor_times(other_root.value, other));
  PairDual determinant =
      dual_plus(determinant_of(blend), blend.determinant * trace_of_product(blend.inverse, own), own_root);
  determinant = dual_plus(determinant, blend.determinant * trace_of_product(blend.inverse, other), other_root);
  determinant.value = blend.determinant;
  const PairDual radii = dual_plus(dual_reciprocal(own_root), 1, dual_reciprocal(other_root));
  const PairDual lambda = dual_plus(chain_rule(own_form, own_size * own_form.value, own_size), other_size, other_form);
  return dual_times(lambda, dual_root(dual_times(radii, dual_reciprocal(determinant))));
}

// Returns a body's tensor for the gap. Beside a point particle an ellipsoid grows by half of sigma, and the particle
// itself has no shape.
DEVICE Tensor shape_of(const real4 orientation, const real3 s, const bool is_point, const bool meets_point,
                       const real sigma) {
  const real3 grown = real3_times(REAL(0.5), squares_of(real3_plus(s, sigma / 2, make_real3(1, 1, 1))));
  return along_axes(orientation, is_point ? s : meets_point ? grown : squares_of(s));
}

// Returns (1 + rate x) times a function of the gap.
DEVICE PairDual corrected(const PairDual x, const real rate, const PairDual gap, const Dual of_gap) {
  return dual_times(chain_rule(x, 1 + rate * x.value, rate), chain_rule(gap, of_gap.value, of_gap.slope));
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const bool is_point = p.is_sphere[0] != 0, meets_point = p.is_sphere[1] != 0;
  if (is_point && meets_point) return between_spheres(p.epsilon, p.sigma, p.energy_shift, pair);
  const real3 own = REAL3_OF(p.semiaxes[0]), other = REAL3_OF(p.semiaxes[1]), ones = make_real3(1, 1, 1);
  const real point_size = 3 * p.sigma * p.sigma * p.sigma / (4 * PI);
  const real own_size = is_point ? point_size : product_of(own),
             other_size = meets_point ? point_size : product_of(other);
  const Tensor own_shape = shape_of(pair.center.extra, own, is_point, meets_point, p.sigma);
  const Tensor other_shape = shape_of(pair.neighbor.extra, other, meets_point, is_point, p.sigma);
  const TensorSum wells = tensor_sum(along_axes(pair.center.extra, is_point ? ones : REAL3_OF(p.wells[0])),
                                     along_axes(pair.neighbor.extra, meets_point ? ones : REAL3_OF(p.wells[1])));
  const PairDual r = distance_of(pair), gap = gap_between(tensor_sum(own_shape, other_shape), r);

  const real inverse_gap = reciprocal(gap.value), ratio = p.sigma * inverse_gap, cube = ratio * ratio * ratio;
  PairDual x = dual_times(inverse_form(wells, r), chain_rule(gap, 2 * ratio, -2 * ratio * inverse_gap));
  if (!is_point && !meets_point) x = dual_times(x, curvature_factor(own_shape, other_shape, own_size, other_size, r));
  // This is 60^(-1/3).
  const real rate = REAL(0.25543647746451770);
  const Dual attraction =
      product(size_factor(own_size, own, REAL(0.5), gap.value), size_factor(other_size, other, REAL(0.5), gap.value));
  const Dual repulsion =
      product(product(size_factor(own_size, own, rate, gap.value), size_factor(other_size, other, rate, gap.value)),
              make_dual(cube * cube / 2025, -6 * inverse_gap * cube * cube / 2025));
  const PairDual sum =
      dual_plus(corrected(x, REAL(45.0) / 56, gap, repulsion), REAL(-1.0) / 36, corrected(x, 3, gap, attraction));

  PairTerm term = term_with_torque(chain_rule(sum, p.epsilon * sum.value, p.epsilon), pair);
  if (is_point) term.aux_output = make_real3(0, 0, 0);
  return term;
}
#endif
