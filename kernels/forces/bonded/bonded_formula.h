// What the device code of a bonded potential is given, and the geometry that it is written in. The potential defines
//   BONDED_PARAMETERS(name, file, num_atoms)   a struct of the numbers of one type, all of them accums
//   ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape)
// Lengths are the host's own. A term's atoms, its members, count from 0, and their indices must be constants. A formula
// may define NUM_ONLOOKERS, the number of members at the end of a term that it only looks at. Those get no share of the
// energy or the virial.
#pragma once

#include "kernels/core/accum3.h"
#include "kernels/core/faults.h"

#define BONDED_PARAMETERS(name, file, num_atoms) SHARED_STRUCT(BondedParameters)

// A Shape is the geometry of one term, with what else a formula may know of its atoms.
typedef struct {
  // These are the positions relative to member 1, in length units.
  accum3 place[NUM_ATOMS];
  int type[NUM_ATOMS];
  // The product of two charges, over their distance in length units, is an energy.
  accum charge[NUM_ATOMS];
  int atom_types;
  // All types of the potential share this table.
  GLOBAL const accum* table;
  // A fault names the first two members.
  FaultSource faults;
  GLOBAL const int* host_index;
  GLOBAL const int* ids;
  // The formula sets this to the part of its energy that is Coulomb's.
  accum coulomb_energy;
  // The formula sets this to what LAMMPS's virial has beyond the moment of the forces, in xy, xz and yz.
  accum3 extra_shear;
} Shape;

// This holds a quantity, and its gradient with respect to each member's position in length units.
typedef struct {
  accum value;
  accum3 gradient[NUM_ATOMS];
} ValueAndGradient;

// Returns the ID of member 0 or 1.
DEVICE int id_of_member(const Shape* shape, const int k) {
  return shape->ids[shape->host_index[shape->faults.atoms[k]]];
}

// Raises a warning that names the first two members by ID.
DEVICE void warn_of_bond(const Shape* shape, const int kind, const float length) {
  const KernelWarning warning = {
      shape->faults.status->turns[shape->faults.slot], kind, {id_of_member(shape, 0), id_of_member(shape, 1)}, length};
  raise_warning(shape->faults.status, warning);
}

#define FOR_EACH_MEMBER(k) _Pragma("unroll") for (int k = 0; k < NUM_ATOMS; ++k)

DEVICE ValueAndGradient constant_value(const accum value) {
  ValueAndGradient result;
  result.value = value;
  FOR_EACH_MEMBER(k) result.gradient[k] = make_accum3(0, 0, 0);
  return result;
}

// Applies the chain rule: returns the function of `x` that has this value and slope.
DEVICE ValueAndGradient function_of(ValueAndGradient x, const accum value, const accum slope) {
  x.value = value;
  FOR_EACH_MEMBER(k) x.gradient[k] = scaled(slope, x.gradient[k]);
  return x;
}

DEVICE ValueAndGradient plus(ValueAndGradient a, const ValueAndGradient b) {
  a.value += b.value;
  FOR_EACH_MEMBER(k) a.gradient[k] = add_scaled(a.gradient[k], 1, b.gradient[k]);
  return a;
}

DEVICE ValueAndGradient times(const ValueAndGradient a, const ValueAndGradient b) {
  return plus(function_of(a, a.value * b.value, b.value), function_of(b, 0, a.value));
}

DEVICE ValueAndGradient multiple(const accum factor, const ValueAndGradient x) {
  return function_of(x, factor * x.value, factor);
}

// Returns x - amount.
DEVICE ValueAndGradient less(ValueAndGradient x, const accum amount) {
  x.value -= amount;
  return x;
}

// Returns k2 x^2 + k3 x^3 + k4 x^4.
DEVICE ValueAndGradient quartic(const ValueAndGradient x, const accum k2, const accum k3, const accum k4) {
  const accum d = x.value;
  return function_of(x, ((k4 * d + k3) * d + k2) * d * d, ((4 * k4 * d + 3 * k3) * d + 2 * k2) * d);
}

// Returns k x^2.
DEVICE ValueAndGradient harmonic(const ValueAndGradient x, const accum k) {
  return function_of(x, k * x.value * x.value, 2 * k * x.value);
}

// Returns the vector from one member to another, in length units.
DEVICE accum3 arm(const Shape* shape, const int from, const int to) {
  return add_scaled(shape->place[to], -1, shape->place[from]);
}

// Adds `by_arm`, a derivative with respect to the arm between two members, to the gradients of both.
DEVICE void add_along_arm(ValueAndGradient* x, const int from, const int to, const accum3 by_arm) {
  x->gradient[to] = add_scaled(x->gradient[to], 1, by_arm);
  x->gradient[from] = add_scaled(x->gradient[from], -1, by_arm);
}

DEVICE accum inverse_or_zero(const accum x) { return x > 0 ? 1 / x : 0; }

// Returns the distance between two members, in the host's length units.
DEVICE ValueAndGradient length_between(const Shape* shape, const int from, const int to) {
  const accum3 d = arm(shape, from, to);
  const accum length = sqrt(squared_length(d));
  ValueAndGradient result = constant_value(length * LENGTH_UNIT);
  add_along_arm(&result, from, to, scaled(LENGTH_UNIT * inverse_or_zero(length), d));
  return result;
}

// Limits a cosine or sine to [-1, 1], past which rounding can take it.
DEVICE ValueAndGradient clamped(ValueAndGradient x) {
  x.value = x.value > 1 ? 1 : x.value < -1 ? -1 : x.value;
  return x;
}

// Returns the cosine of the angle between the arms from a to b and from c to d.
DEVICE ValueAndGradient cosine_between(const Shape* shape, const int a, const int b, const int c, const int d) {
  const accum3 u = arm(shape, a, b), v = arm(shape, c, d);
  const accum by_u = rsqrt(squared_length(u)), by_v = rsqrt(squared_length(v));
  ValueAndGradient result = constant_value(dot_product(u, v) * by_u * by_v);
  add_along_arm(&result, a, b, add_scaled(scaled(by_u * by_v, v), -result.value * by_u * by_u, u));
  add_along_arm(&result, c, d, add_scaled(scaled(by_u * by_v, u), -result.value * by_v * by_v, v));
  return clamped(result);
}

// Returns the cosine of the angle a-apex-b.
DEVICE ValueAndGradient cosine_at(const Shape* shape, const int a, const int apex, const int b) {
  return cosine_between(shape, apex, a, apex, b);
}

// Formulas divide by this for cospi and sinpi, since CUDA's cos and sin of a float bring in doubles.
#define HALF_TURN ACCUM(3.14159265358979323846)

// LAMMPS's styles put a floor under a sine that they divide by, and this is the usual one.
#define LEAST_SINE ACCUM(0.001)

DEVICE accum sine_of(const accum cosine, const accum least) { return fmax(sqrt((1 - cosine) * (1 + cosine)), least); }

// Returns the angle with this cosine, in radians. In the gradient, the sine is at least `least_sine`.
DEVICE ValueAndGradient angle_of(const ValueAndGradient cosine, const accum least_sine) {
  return function_of(cosine, acos(cosine.value), -1 / sine_of(cosine.value, least_sine));
}

DEVICE ValueAndGradient cosecant_of(const ValueAndGradient cosine, const accum least_sine) {
  const accum inverse = 1 / sine_of(cosine.value, least_sine);
  return function_of(cosine, inverse, cosine.value * inverse * inverse * inverse);
}

#if NUM_ATOMS >= 4

// Returns the dihedral angle's cosine. It comes from the three bonds' mutual angles, so that it stays bounded where two
// bonds are in line.
DEVICE ValueAndGradient torsion_cosine(const Shape* shape, const accum least_sine) {
  const ValueAndGradient first = cosine_at(shape, 0, 1, 2), second = cosine_at(shape, 1, 2, 3);
  return clamped(times(plus(cosine_between(shape, 1, 0, 2, 3), times(first, second)),
                       times(cosecant_of(first, least_sine), cosecant_of(second, least_sine))));
}

// This holds a dihedral angle, which is 0 for cis and has IUPAC's sign. Of `angle`, only the gradient is filled in.
typedef struct {
  accum cosine, sine;
  ValueAndGradient angle;
} Torsion;

// Returns the dihedral angle of the four members from `k` on.
DEVICE Torsion torsion_from(const Shape* shape, const int k) {
  const accum3 first = arm(shape, k, k + 1), axis = arm(shape, k + 1, k + 2), last = arm(shape, k + 2, k + 3);
  const accum3 m = cross_product(first, axis), n = cross_product(axis, last);
  const accum by_m = inverse_or_zero(squared_length(m)), by_n = inverse_or_zero(squared_length(n));
  const accum length = sqrt(squared_length(axis)), norm = sqrt(by_m) * sqrt(by_n);
  Torsion torsion = {dot_product(m, n) * norm, length * dot_product(m, last) * norm, constant_value(0)};
  const accum3 by_first = scaled(length * by_m, m), by_last = scaled(length * by_n, n);
  const accum across = -inverse_or_zero(squared_length(axis));
  add_along_arm(&torsion.angle, k, k + 1, by_first);
  add_along_arm(&torsion.angle, k + 2, k + 3, by_last);
  add_along_arm(
      &torsion.angle, k + 1, k + 2,
      add_scaled(scaled(across * dot_product(first, axis), by_first), across * dot_product(last, axis), by_last));
  return torsion;
}

// Returns the dihedral angle of members 0-1-2-3.
DEVICE Torsion torsion_of(const Shape* shape) { return torsion_from(shape, 0); }

// Returns the sum of a cos(n phi) + b sin(n phi) for n from 1 to `count`. The pairs a, b start at `first` in the table.
DEVICE ValueAndGradient fourier_series(const Shape* shape, const Torsion torsion, const int first, const int count) {
  accum cosine = 1, sine = 0, value = 0, slope = 0;
  for (int n = 1; n <= count; ++n) {
    const accum a = shape->table[first + 2 * n - 2], b = shape->table[first + 2 * n - 1];
    const accum turned = cosine * torsion.cosine - sine * torsion.sine;
    sine = cosine * torsion.sine + sine * torsion.cosine, cosine = turned;
    value += a * cosine + b * sine;
    slope += n * (b * cosine - a * sine);
  }
  return function_of(torsion.angle, value, slope);
}

// Returns the sine of the angle by which the arm from the apex to `c` rises over the plane of those to `a` and `b`.
DEVICE ValueAndGradient sine_over_plane(const Shape* shape, const int apex, const int a, const int b, const int c) {
  const accum3 u = arm(shape, apex, a), v = arm(shape, apex, b), w = arm(shape, apex, c), n = cross_product(u, v);
  const accum by_n = inverse_or_zero(sqrt(squared_length(n))), by_w = inverse_or_zero(sqrt(squared_length(w)));
  ValueAndGradient result = constant_value(dot_product(n, w) * by_n * by_w);
  const accum3 by_normal = add_scaled(scaled(by_n * by_w, w), -result.value * by_n * by_n, n);
  add_along_arm(&result, apex, a, cross_product(v, by_normal));
  add_along_arm(&result, apex, b, cross_product(by_normal, u));
  add_along_arm(&result, apex, c, add_scaled(scaled(by_n * by_w, n), -result.value * by_w * by_w, w));
  return clamped(result);
}

#endif
