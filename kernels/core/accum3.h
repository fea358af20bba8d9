// Algebra of positions (coord3) and of vectors in the precision of sums (accum3).
#pragma once

#include "kernels/core/precision.h"

#define ACCUM3_OF(array) make_accum3((array)[0], (array)[1], (array)[2])

DEVICE coord3 make_coord3(MEMBER_VALUE(coord) x, MEMBER_VALUE(coord) y, MEMBER_VALUE(coord) z) {
  const coord3 result = {x, y, z};
  return result;
}
#define COORD3_OF(array) make_coord3((array)[0], (array)[1], (array)[2])

// Returns the position p + factor * direction.
DEVICE coord3 moved_by(const coord3 p, const accum factor, const accum3 direction) {
  return make_coord3(moved(p.x, factor * direction.x), moved(p.y, factor * direction.y),
                     moved(p.z, factor * direction.z));
}

DEVICE accum dot_product(const accum3 a, const accum3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE accum3 cross_product(const accum3 a, const accum3 b) {
  return make_accum3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

DEVICE accum3 scaled(const accum factor, const accum3 v) {
  return make_accum3(factor * v.x, factor * v.y, factor * v.z);
}

// Adds arm_a force_b to the virial in tally[1] to tally[6], as xx, yy, zz, xy, xz, yz.
DEVICE void add_moment(accum* tally, const accum3 arm, const accum3 force) {
  tally[1] += arm.x * force.x, tally[2] += arm.y * force.y, tally[3] += arm.z * force.z;
  tally[4] += arm.x * force.y, tally[5] += arm.x * force.z, tally[6] += arm.y * force.z;
}
