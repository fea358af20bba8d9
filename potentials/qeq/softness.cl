// ACKS2's coupling of two atoms, through which alone charge can flow between them:
//   X(r) = softness d^3 (1 - d)^6,  d = r / range
#pragma once

#include "kernels/core/precision.h"

// The distance must be within the range.
DEVICE Dual coupling_at(const real r, const real range, const real softness) {
  const real d = r / range, rest = 1 - d, common = softness * d * d * rest * rest * rest * rest * rest;
  return make_dual(common * d * rest, common * 3 * (1 - 3 * d) / range);
}
