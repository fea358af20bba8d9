// Everaers and Ejtehadi's RE-squared potential, where epsilon is a Hamaker constant. A sphere here is a point particle.
#pragma once

#include "potentials/ellipsoids/parameters.cl"

PAIR_PARAMETERS(ReSquared) {
  FORMULA_CUTOFF;
  ELLIPSOID_MEMBERS;
#ifndef DEVICE
  static constexpr PairTraits traits{State::orientation, ByProduct::torque};
#endif
};

#ifdef DEVICE
DEVICE real product_of(const Triple s) { return s.x * s.y * s.z; }

// `size` over the product of the semiaxes, each grown by `rate` times the gap.
DEVICE Sloped bulk_share(const real size, const Triple s, const real rate, const real gap) {
  const Triple inverses =
      triple(reciprocal(s.x + rate * gap), reciprocal(s.y + rate * gap), reciprocal(s.z + rate * gap));
  const real share = size * product_of(inverses);
  return sloped(share, -rate * share * (inverses.x + inverses.y + inverses.z));
}

// The factor for the curvatures of two ellipsoids.
DEVICE Varied curvature_factor(const Tensor own, const Tensor other, const real own_size, const real other_size,
                               const Varied r) {
  const Tensor none = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  // The inverse squares of the ellipsoids' radii along the line, and their roots.
  const Varied own_form = inverse_form(tensor_sum(own, none), r), other_form = inverse_form(tensor_sum(none, other), r);
  const Varied own_root = varied_root(own_form), other_root = varied_root(other_form);
  const TensorSum blend = tensor_sum(tensor_times(own_root.value, own), tensor_times(other_root.value, other));
  Varied determinant =
      varied_plus(determinant_of(blend), blend.determinant * trace_of_product(blend.inverse, own), own_root);
  determinant = varied_plus(determinant, blend.determinant * trace_of_product(blend.inverse, other), other_root);
  determinant.value = blend.determinant;
  const Varied radii = varied_plus(varied_reciprocal(own_root), 1, varied_reciprocal(other_root));
  const Varied lambda = varied_plus(varied_with(own_form, own_size * own_form.value, own_size), other_size, other_form);
  return varied_times(lambda, varied_root(varied_times(radii, varied_reciprocal(determinant))));
}

// Beside a point particle an ellipsoid grows by half of sigma, and the particle itself has no shape.
DEVICE Tensor shape_of(const real4 orientation, const Triple s, const bool is_point, const bool meets_point,
                       const real sigma) {
  const Triple grown = triple_times(REAL(0.5), squares_of(triple_plus(s, sigma / 2, triple(1, 1, 1))));
  return along_axes(orientation, is_point ? s : meets_point ? grown : squares_of(s));
}

// (1 + rate x) times a function of the gap.
DEVICE Varied corrected(const Varied x, const real rate, const Varied gap, const Sloped of_gap) {
  return varied_times(varied_with(x, 1 + rate * x.value, rate), varied_with(gap, of_gap.value, of_gap.slope));
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const bool is_point = p.is_sphere[0] != 0, meets_point = p.is_sphere[1] != 0;
  if (is_point && meets_point) return between_spheres(p.epsilon, p.sigma, p.energy_shift, pair);
  const Triple own = TRIPLE_OF(p.semiaxes[0]), other = TRIPLE_OF(p.semiaxes[1]), ones = triple(1, 1, 1);
  const real point_size = 3 * p.sigma * p.sigma * p.sigma / (4 * PI);
  const real own_size = is_point ? point_size : product_of(own),
             other_size = meets_point ? point_size : product_of(other);
  const Tensor own_shape = shape_of(pair.center.state, own, is_point, meets_point, p.sigma);
  const Tensor other_shape = shape_of(pair.neighbor.state, other, meets_point, is_point, p.sigma);
  const TensorSum wells = tensor_sum(along_axes(pair.center.state, is_point ? ones : TRIPLE_OF(p.wells[0])),
                                     along_axes(pair.neighbor.state, meets_point ? ones : TRIPLE_OF(p.wells[1])));
  const Varied r = distance_of(pair), gap = gap_between(tensor_sum(own_shape, other_shape), r);

  const real inverse_gap = reciprocal(gap.value), ratio = p.sigma * inverse_gap, cube = ratio * ratio * ratio;
  Varied x = varied_times(inverse_form(wells, r), varied_with(gap, 2 * ratio, -2 * ratio * inverse_gap));
  if (!is_point && !meets_point) x = varied_times(x, curvature_factor(own_shape, other_shape, own_size, other_size, r));
  // 60^(-1/3)
  const real rate = REAL(0.25543647746451770);
  const Sloped attraction =
      product(bulk_share(own_size, own, REAL(0.5), gap.value), bulk_share(other_size, other, REAL(0.5), gap.value));
  const Sloped repulsion =
      product(product(bulk_share(own_size, own, rate, gap.value), bulk_share(other_size, other, rate, gap.value)),
              sloped(cube * cube / 2025, -6 * inverse_gap * cube * cube / 2025));
  const Varied sum =
      varied_plus(corrected(x, REAL(45.0) / 56, gap, repulsion), REAL(-1.0) / 36, corrected(x, 3, gap, attraction));

  PairTerm term = term_with_torque(varied_with(sum, p.epsilon * sum.value, p.epsilon), pair);
  if (is_point) term.by_product = triple(0, 0, 0);
  return term;
}
#endif
