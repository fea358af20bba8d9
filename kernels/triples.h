// Vectors in pair arithmetic.
#pragma once

#include "kernels/precision.h"

typedef struct {
  real x, y, z;
} Triple;

DEVICE Triple triple(MEMBER_VALUE(real) x, MEMBER_VALUE(real) y, MEMBER_VALUE(real) z) {
  const Triple result = {x, y, z};
  return result;
}

DEVICE Triple triple_in(const real4 v) { return triple(v.x, v.y, v.z); }
DEVICE Triple triple_times(const real factor, const Triple v) {
  return triple(factor * v.x, factor * v.y, factor * v.z);
}

DEVICE Triple triple_plus(const Triple base, const real factor, const Triple v) {
  return triple(base.x + factor * v.x, base.y + factor * v.y, base.z + factor * v.z);
}

DEVICE real triple_dot(const Triple a, const Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE Triple triple_cross(const Triple a, const Triple b) {
  return triple(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
