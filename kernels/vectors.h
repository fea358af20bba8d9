// Algebra of points and vectors.
#pragma once

#include "kernels/precision.h"

#define VECTOR_OF(array) vector((array)[0], (array)[1], (array)[2])

DEVICE Point point(MEMBER_VALUE(coord) x, MEMBER_VALUE(coord) y, MEMBER_VALUE(coord) z) {
  const Point result = {x, y, z};
  return result;
}
#define POINT_OF(array) point((array)[0], (array)[1], (array)[2])

DEVICE Point moved_by(const Point p, const accum factor, const Vector direction) {
  return point(moved(p.x, factor * direction.x), moved(p.y, factor * direction.y), moved(p.z, factor * direction.z));
}

DEVICE accum dot_product(const Vector a, const Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE Vector cross_product(const Vector a, const Vector b) {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

DEVICE Vector scaled(const accum factor, const Vector v) { return vector(factor * v.x, factor * v.y, factor * v.z); }

// Adds to the virial in `tally` what a force does at the end of `arm`.
DEVICE void add_moment(accum* tally, const Vector arm, const Vector force) {
  tally[1] += arm.x * force.x, tally[2] += arm.y * force.y, tally[3] += arm.z * force.z;
  tally[4] += arm.x * force.y, tally[5] += arm.x * force.z, tally[6] += arm.y * force.z;
}
