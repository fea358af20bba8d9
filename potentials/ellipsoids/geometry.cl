// Functions of two ellipsoids' separation and orientations, with their gradients.
#pragma once

#ifdef DEVICE
#include "kernels/quaternions.h"

#define LONG_FORMULA

// A quantity, and how it changes as the center moves and as it turns.
typedef struct {
  real value;
  Triple by_move, by_turn;
} Varied;

// A function of `x` with this value and slope.
DEVICE Varied varied_with(const Varied x, const real value, const real slope) {
  const Varied result = {value, triple_times(slope, x.by_move), triple_times(slope, x.by_turn)};
  return result;
}

DEVICE Varied varied_plus(const Varied a, const real factor, const Varied b) {
  const Varied result = {a.value + factor * b.value, triple_plus(a.by_move, factor, b.by_move),
                         triple_plus(a.by_turn, factor, b.by_turn)};
  return result;
}

DEVICE Varied varied_times(const Varied a, const Varied b) {
  Varied result = varied_plus(varied_with(a, 0, b.value), a.value, b);
  result.value = a.value * b.value;
  return result;
}

DEVICE Varied varied_root(const Varied x) { return varied_with(x, sqrt(x.value), reciprocal_root(x.value) / 2); }

DEVICE Varied varied_reciprocal(const Varied x) {
  const real inverse = reciprocal(x.value);
  return varied_with(x, inverse, -inverse * inverse);
}

DEVICE Varied varied_power(const Varied x, const real exponent) {
  const real power = exponent == 1 ? x.value : exponent == 2 ? x.value * x.value : exp(exponent * log(x.value));
  return varied_with(x, power, exponent * power * reciprocal(x.value));
}

// A symmetric matrix, by its rows.
typedef struct {
  Triple x, y, z;
} Tensor;

DEVICE Tensor tensor_plus(const Tensor a, const real factor, const Tensor b) {
  const Tensor sum = {triple_plus(a.x, factor, b.x), triple_plus(a.y, factor, b.y), triple_plus(a.z, factor, b.z)};
  return sum;
}

DEVICE Tensor tensor_times(const real factor, const Tensor a) {
  const Tensor result = {triple_times(factor, a.x), triple_times(factor, a.y), triple_times(factor, a.z)};
  return result;
}

DEVICE Triple applied_to(const Tensor m, const Triple v) {
  return triple(triple_dot(m.x, v), triple_dot(m.y, v), triple_dot(m.z, v));
}

DEVICE real trace_of_product(const Tensor a, const Tensor b) {
  return triple_dot(a.x, b.x) + triple_dot(a.y, b.y) + triple_dot(a.z, b.z);
}

// The tensor with these values along a body's axes.
DEVICE Tensor along_axes(const real4 orientation, const Triple values) {
  const Triple a = BODY_X(triple, orientation), b = BODY_Y(triple, orientation), c = BODY_Z(triple, orientation);
  const Triple x = triple_plus(triple_plus(triple_times(values.x * a.x, a), values.y * b.x, b), values.z * c.x, c);
  const Triple y = triple_plus(triple_plus(triple_times(values.x * a.y, a), values.y * b.y, b), values.z * c.y, c);
  const Tensor result = {
      x, {x.y, y.y, y.z}, {x.z, y.z, values.x * a.z * a.z + values.y * b.z * b.z + values.z * c.z * c.z}};
  return result;
}

DEVICE Triple squares_of(const Triple v) { return triple(v.x * v.x, v.y * v.y, v.z * v.z); }

// The sum of a tensor that turns with the center, and of one that does not.
typedef struct {
  Tensor turning, inverse;
  real determinant;
} TensorSum;

DEVICE TensorSum tensor_sum(const Tensor turning, const Tensor resting) {
  const Tensor m = tensor_plus(turning, 1, resting);
  const Tensor adjugate = {triple_cross(m.y, m.z), triple_cross(m.z, m.x), triple_cross(m.x, m.y)};
  const real determinant = triple_dot(m.x, adjugate.x);
  const TensorSum sum = {turning, tensor_times(reciprocal(determinant), adjugate), determinant};
  return sum;
}

DEVICE Varied determinant_of(const TensorSum m) {
  const Triple twist =
      triple_plus(triple_plus(triple_cross(m.turning.x, m.inverse.x), 1, triple_cross(m.turning.y, m.inverse.y)), 1,
                  triple_cross(m.turning.z, m.inverse.z));
  const Varied result = {m.determinant, {0, 0, 0}, triple_times(2 * m.determinant, twist)};
  return result;
}

// The line between the centers. Its length changes along the line's direction.
DEVICE Varied distance_of(const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const Varied r = {root(pair.r_squared, 0, inverse_r).value, triple_times(inverse_r, pair.separation), {0, 0, 0}};
  return r;
}

// n . M^-1 n for the line's direction n.
DEVICE Varied inverse_form(const TensorSum m, const Varied r) {
  const Triple n = r.by_move, k = applied_to(m.inverse, n);
  const real form = triple_dot(n, k);
  const Varied result = {form, triple_times(2 * reciprocal(r.value), triple_plus(k, -form, n)),
                         triple_times(2, triple_cross(k, applied_to(m.turning, k)))};
  return result;
}

// Gay and Berne's estimate of the gap between the surfaces, given the sum of the squared shapes.
DEVICE Varied gap_between(const TensorSum shapes, const Varied r) {
  const Varied form = inverse_form(shapes, r);
  const real contact = sqrt(2 * reciprocal(form.value));
  return varied_plus(r, -1, varied_with(form, contact, -contact * contact * contact / 4));
}

// The by-product is the torque on the center.
DEVICE PairTerm term_with_torque(const Varied energy, const Pair pair) {
  PairTerm term = pair_term_of(energy.value, 0);
  term.side_force = triple_times(-1, energy.by_move), term.by_product = triple_times(-pair.weight, energy.by_turn);
  return term;
}
#endif
