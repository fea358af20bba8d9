// Functions of two ellipsoids' separation and orientations, with their gradients.
#pragma once

#ifdef DEVICE
#include "kernels/core/quaternions.h"

#define LONG_FORMULA

// Holds a quantity, and its gradients with respect to the center's position and to its rotation.
typedef struct {
  real value;
  real3 by_move, by_turn;
} PairDual;

// Returns the function of `x` that has this value and slope.
DEVICE PairDual chain_rule(const PairDual x, const real value, const real slope) {
  const PairDual result = {value, real3_times(slope, x.by_move), real3_times(slope, x.by_turn)};
  return result;
}

// Returns a + factor b.
DEVICE PairDual dual_plus(const PairDual a, const real factor, const PairDual b) {
  const PairDual result = {a.value + factor * b.value, real3_plus(a.by_move, factor, b.by_move),
                           real3_plus(a.by_turn, factor, b.by_turn)};
  return result;
}

DEVICE PairDual dual_times(const PairDual a, const PairDual b) {
  PairDual result = dual_plus(chain_rule(a, 0, b.value), a.value, b);
  result.value = a.value * b.value;
  return result;
}

DEVICE PairDual dual_root(const PairDual x) { return chain_rule(x, sqrt(x.value), reciprocal_root(x.value) / 2); }

DEVICE PairDual dual_reciprocal(const PairDual x) {
  const real inverse = reciprocal(x.value);
  return chain_rule(x, inverse, -inverse * inverse);
}

DEVICE PairDual dual_power(const PairDual x, const real exponent) {
  const real power = exponent == 1 ? x.value : exponent == 2 ? x.value * x.value : exp(exponent * log(x.value));
  return chain_rule(x, power, exponent * power * reciprocal(x.value));
}

// Holds a symmetric matrix, by its rows.
typedef struct {
  real3 x, y, z;
} Tensor;

// Returns a + factor b.
DEVICE Tensor tensor_plus(const Tensor a, const real factor, const Tensor b) {
  const Tensor sum = {real3_plus(a.x, factor, b.x), real3_plus(a.y, factor, b.y), real3_plus(a.z, factor, b.z)};
  return sum;
}

DEVICE Tensor tensor_times(const real factor, const Tensor a) {
  const Tensor result = {real3_times(factor, a.x), real3_times(factor, a.y), real3_times(factor, a.z)};
  return result;
}

DEVICE real3 applied_to(const Tensor m, const real3 v) {
  return make_real3(real3_dot(m.x, v), real3_dot(m.y, v), real3_dot(m.z, v));
}

DEVICE real trace_of_product(const Tensor a, const Tensor b) {
  return real3_dot(a.x, b.x) + real3_dot(a.y, b.y) + real3_dot(a.z, b.z);
}

// Returns, in the box's frame, the tensor that has these values along the axes of a body with this quaternion.
DEVICE Tensor along_axes(const real4 orientation, const real3 values) {
  const real3 a = BODY_X(make_real3, orientation), b = BODY_Y(make_real3, orientation),
              c = BODY_Z(make_real3, orientation);
  const real3 x = real3_plus(real3_plus(real3_times(values.x * a.x, a), values.y * b.x, b), values.z * c.x, c);
  const real3 y = real3_plus(real3_plus(real3_times(values.x * a.y, a), values.y * b.y, b), values.z * c.y, c);
  const Tensor result = {
      x, {x.y, y.y, y.z}, {x.z, y.z, values.x * a.z * a.z + values.y * b.z * b.z + values.z * c.z * c.z}};
  return result;
}

DEVICE real3 squares_of(const real3 v) { return make_real3(v.x * v.x, v.y * v.y, v.z * v.z); }

// Describes the sum M of a tensor that turns with the center and one that does not: the first, M^-1 and det M.
typedef struct {
  Tensor turning, inverse;
  real determinant;
} TensorSum;

DEVICE TensorSum tensor_sum(const Tensor turning, const Tensor resting) {
  const Tensor m = tensor_plus(turning, 1, resting);
  const Tensor adjugate = {real3_cross(m.y, m.z), real3_cross(m.z, m.x), real3_cross(m.x, m.y)};
  const real determinant = real3_dot(m.x, adjugate.x);
  const TensorSum sum = {turning, tensor_times(reciprocal(determinant), adjugate), determinant};
  return sum;
}

// Returns det M, which changes only as the center turns.
DEVICE PairDual determinant_of(const TensorSum m) {
  const real3 twist =
      real3_plus(real3_plus(real3_cross(m.turning.x, m.inverse.x), 1, real3_cross(m.turning.y, m.inverse.y)), 1,
                 real3_cross(m.turning.z, m.inverse.z));
  const PairDual result = {m.determinant, {0, 0, 0}, real3_times(2 * m.determinant, twist)};
  return result;
}

// Returns the distance between the centers. Its gradient by_move is the unit vector n from the neighbor to the center.
DEVICE PairDual distance_of(const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const PairDual r = {root(pair.r_squared, 0, inverse_r).value, real3_times(inverse_r, pair.separation), {0, 0, 0}};
  return r;
}

// Returns n . M^-1 n, given the result of distance_of.
DEVICE PairDual inverse_form(const TensorSum m, const PairDual r) {
  const real3 n = r.by_move, k = applied_to(m.inverse, n);
  const real form = real3_dot(n, k);
  const PairDual result = {form, real3_times(2 * reciprocal(r.value), real3_plus(k, -form, n)),
                           real3_times(2, real3_cross(k, applied_to(m.turning, k)))};
  return result;
}

// Returns Gay and Berne's estimate of the gap between the surfaces, h = r - (n . G^-1 n / 2)^(-1/2), given the sum G of
// the squared shapes.
DEVICE PairDual gap_between(const TensorSum shapes, const PairDual r) {
  const PairDual form = inverse_form(shapes, r);
  const real contact = sqrt(2 * reciprocal(form.value));
  return dual_plus(r, -1, chain_rule(form, contact, -contact * contact * contact / 4));
}

// Turns an energy's gradients into the force on the center and, as the auxiliary output, the torque on it.
DEVICE PairTerm term_with_torque(const PairDual energy, const Pair pair) {
  PairTerm term = pair_term_of(energy.value, 0);
  term.side_force = real3_times(-1, energy.by_move), term.aux_output = real3_times(-pair.weight, energy.by_turn);
  return term;
}
#endif
