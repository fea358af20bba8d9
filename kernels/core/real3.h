// Vectors in pair arithmetic.
#pragma once

#include "kernels/core/precision.h"

typedef struct {
  real x, y, z;
} real3;

DEVICE real3 make_real3(MEMBER_VALUE(real) x, MEMBER_VALUE(real) y, MEMBER_VALUE(real) z) {
  const real3 result = {x, y, z};
  return result;
}

// Returns the first three components of a real4.
DEVICE real3 real3_in(const real4 v) { return make_real3(v.x, v.y, v.z); }
DEVICE real3 real3_times(const real factor, const real3 v) {
  return make_real3(factor * v.x, factor * v.y, factor * v.z);
}

// Returns base + factor * v.
DEVICE real3 real3_plus(const real3 base, const real factor, const real3 v) {
  return make_real3(base.x + factor * v.x, base.y + factor * v.y, base.z + factor * v.z);
}

DEVICE real real3_dot(const real3 a, const real3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE real3 real3_cross(const real3 a, const real3 b) {
  return make_real3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
