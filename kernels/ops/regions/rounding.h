// Arithmetic that rounds after every step, as the CPU's does. Lattice sites often lie exactly on a region's surface,
// where the last bit decides.
#pragma once

#include "kernels/core/accum3.h"

// Returns a b, in a form that no compiler fuses with a later sum.
DEVICE accum unfused_product(const accum a, const accum b) { return fma(a, b, ACCUM(0.0)); }

DEVICE accum3 unfused_scaled(const accum factor, const accum3 v) {
  return make_accum3(unfused_product(factor, v.x), unfused_product(factor, v.y), unfused_product(factor, v.z));
}

DEVICE accum unfused_dot(const accum3 a, const accum3 b) {
  return unfused_product(a.x, b.x) + unfused_product(a.y, b.y) + unfused_product(a.z, b.z);
}

DEVICE accum3 unfused_cross(const accum3 a, const accum3 b) {
  return make_accum3(unfused_product(a.y, b.z) - unfused_product(a.z, b.y),
                     unfused_product(a.z, b.x) - unfused_product(a.x, b.z),
                     unfused_product(a.x, b.y) - unfused_product(a.y, b.x));
}

// Returns a - b, which is exact in fixed point.
DEVICE coord3 coord_difference(const coord3 a, const coord3 b) { return make_coord3(a.x - b.x, a.y - b.y, a.z - b.z); }

// Returns whether a point lies between two corners, or on a face.
DEVICE bool is_between(const coord3 low, const coord3 x, const coord3 high) {
  return x.x >= low.x && x.x <= high.x && x.y >= low.y && x.y <= high.y && x.z >= low.z && x.z <= high.z;
}
