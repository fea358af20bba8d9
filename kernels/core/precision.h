// The number types of the three precisions.
//   real   pair arithmetic
//   accum  sums, velocities and forces
//   coord  positions: double, or 64-bit fixed point where the device need not have doubles
// LENGTH_UNIT is a power of two near the cutoff. Formulas see lengths divided by it, so any unit system fits a float.
// Lengths that go into to_coord or come out of to_length are in the host's units.
#pragma once

#include "kernels/core/prelude.h"

#if defined(_DOUBLE_DOUBLE)
typedef double real;
typedef double accum;
typedef double coord;
typedef struct __attribute__((aligned(16))) {
  double x, y, z, w;
} real4;
#elif defined(_SINGLE_DOUBLE)
typedef float real;
typedef double accum;
typedef double coord;
typedef float4 real4;
#else
typedef float real;
typedef float accum;
typedef int64 coord;
typedef float4 real4;
#endif

// REAL makes a literal of type real; a bare one would be a double.
#ifdef _DOUBLE_DOUBLE
#define REAL(literal) literal
#else
#define REAL(literal) literal##f
#endif

// ACCUM makes a literal of type accum.
#ifdef _SINGLE_SINGLE
#define ACCUM(literal) literal##f
#else
#define ACCUM(literal) literal
#endif

#define PI REAL(3.14159265358979323846)

#include "kernels/core/fixed_point.h"

typedef struct {
  accum x, y, z;
} accum3;

typedef struct {
  coord x, y, z;
} coord3;

DEVICE accum3 make_accum3(MEMBER_VALUE(accum) x, MEMBER_VALUE(accum) y, MEMBER_VALUE(accum) z) {
  const accum3 result = {x, y, z};
  return result;
}

// Returns base + factor * direction.
DEVICE accum3 add_scaled(const accum3 base, const accum factor, const accum3 direction) {
  return make_accum3(base.x + factor * direction.x, base.y + factor * direction.y, base.z + factor * direction.z);
}

// Multiplies an upper triangular matrix, given as xx, yy, zz, xy, xz, yz, by a vector.
#define BOX_MATRIX_TIMES(m, v) \
  make_accum3((m)[0] * (v).x + (m)[3] * (v).y + (m)[4] * (v).z, (m)[1] * (v).y + (m)[5] * (v).z, (m)[2] * (v).z)

DEVICE accum squared_length(const accum3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

#ifdef _SINGLE_SINGLE

#define COORDS_PER_LENGTH ((float)((int64)1 << COORD_FRACTION_BITS) / LENGTH_UNIT)
#define LOST_COORD ((int64)1 << COORD_RANGE_BITS)

// Converts a length in the host's units to a coord.
DEVICE coord to_coord(const accum length) { return (coord)rint(length * COORDS_PER_LENGTH); }
// Converts a coord to a length in the host's units.
DEVICE accum to_length(const coord c) { return (accum)c * (1 / COORDS_PER_LENGTH); }
// Returns whether a coordinate is out of range or not a number.
DEVICE bool is_lost(const coord c) { return c >= LOST_COORD || c <= -LOST_COORD; }

// Returns c + distance. Fixed point has no NaN, so LOST_COORD stands for it.
DEVICE coord moved(const coord c, const accum distance) {
  return fabs(distance) * COORDS_PER_LENGTH < (float)LOST_COORD && !is_lost(c) ? c + to_coord(distance) : LOST_COORD;
}

#else

DEVICE coord to_coord(const accum length) { return length; }
DEVICE accum to_length(const coord c) { return c; }
DEVICE bool is_lost(const coord c) { return !isfinite(c); }
DEVICE coord moved(const coord c, const accum distance) { return c + distance; }

#endif

// Returns to - from in the host's length units, without regard to periodic images.
DEVICE accum3 displacement(const coord3 from, const coord3 to) {
  return make_accum3(to_length(to.x - from.x), to_length(to.y - from.y), to_length(to.z - from.z));
}

// With PTX, these functions skip the special cases of full division, which no separation needs.
#if INLINE_PTX && !defined(_DOUBLE_DOUBLE)
// Returns 1 / x.
DEVICE real reciprocal(const real x) {
  real result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  // One Newton step: steep potentials raise this to the seventh power, and its error with it.
  return fma(result, fma(-x, result, 1.0f), result);
}
// Returns 1 / sqrt(x).
DEVICE real reciprocal_root(const real x) {
  real result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}
// Returns 1 / x, good to a few units in the last place for arguments of ordinary size.
DEVICE real quick_reciprocal(const real x) {
  real result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}
// Returns exp(rate * x), good to a few units in the last place for arguments of ordinary size.
DEVICE real quick_exp(const real rate, const real x) {
  real result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(rate * 1.44269504089f * x));
  return result;
}
#else
DEVICE real quick_reciprocal(const real x) { return 1 / x; }
DEVICE real quick_exp(const real rate, const real x) { return exp(rate * x); }
DEVICE real reciprocal(const real x) { return 1 / x; }
DEVICE real reciprocal_root(const real x) { return rsqrt(x); }
#endif

// Returns 1 / x to the last bit or so, for an argument of ordinary size. A lone thread waits long for a full division.
DEVICE accum inverse_of(const accum x) {
#if INLINE_PTX && !defined(_SINGLE_SINGLE)
  accum result;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(x));
  const accum error = fma(-x, result, 1.0);
  result = fma(result, fma(error, error, error), result);
  return fma(result, fma(-x, result, 1.0), result);
#else
  return 1 / x;
#endif
}

// Holds a length as value + remainder, to more digits than a real has. Exponentials and narrow tapers magnify the
// rounding of a length.
typedef struct {
  real value, remainder;
} Length;

// Returns sqrt(square + remainder), given `inverse_root` = reciprocal_root(square).
DEVICE Length root(const real square, const real remainder, const real inverse_root) {
  const real rough = square * inverse_root, value = fma(fma(-rough, rough, square), inverse_root / 2, rough);
  const Length length = {value, (fma(-value, value, square) + remainder) * inverse_root / 2};
  return length;
}

// Returns 1 / (range - r), for terms that fade as exp(-1 / (range - r)). Rounding can put r at the range or beyond it;
// the result is then large and positive, so that they are 0.
DEVICE real inverse_gap_to(const real range, const real r) { return reciprocal(fmax(range - r, REAL(1e-12))); }

// Holds a function's value and derivative.
typedef struct {
  real value, slope;
} Dual;

DEVICE Dual make_dual(MEMBER_VALUE(real) value, MEMBER_VALUE(real) slope) {
  const Dual result = {value, slope};
  return result;
}

// Multiplies two functions, by the product rule.
DEVICE Dual product(const Dual a, const Dual b) {
  return make_dual(a.value * b.value, a.slope * b.value + a.value * b.slope);
}
