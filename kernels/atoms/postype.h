// A site is an atom or an image as the force loops see it: position and type in one word.
//
// Outside double precision the position is 32-bit fixed point that wraps around. The difference of two nearby sites is
// still exact, so separations are as good far from the origin, and in a huge box, as anywhere else.
#pragma once

#include "kernels/core/real3.h"

// What a site has beside its place, for potentials that read velocities.
typedef struct __attribute__((aligned(16))) {
  real3 velocity;
  int id;
} VelocityTag;

#ifdef _DOUBLE_DOUBLE

typedef double packed_coord;
typedef struct __attribute__((aligned(16))) {
  double x, y, z;
  int w, padding;
} PosType;

DEVICE packed_coord to_packed_coord(const coord c) { return c * (1 / (double)LENGTH_UNIT); }
DEVICE real packed_difference(const packed_coord a, const packed_coord b) { return a - b; }

#else

typedef uint packed_coord;
typedef uint4 PosType;

DEVICE packed_coord to_packed_coord(const coord c) {
#ifdef _SINGLE_SINGLE
  return (uint)(c >> (COORD_FRACTION_BITS - PACKED_FRACTION_BITS));
#else
  return (uint)(int64)rint(c * ((1 << PACKED_FRACTION_BITS) / (double)LENGTH_UNIT));
#endif
}

DEVICE real packed_difference(const packed_coord a, const packed_coord b) {
  return (real)(int)(a - b) * (1.0f / (1 << PACKED_FRACTION_BITS));
}

#endif

DEVICE PosType make_postype(const coord3 position, const int type) {
  PosType postype;
  postype.x = to_packed_coord(position.x);
  postype.y = to_packed_coord(position.y);
  postype.z = to_packed_coord(position.z);
  postype.w = type;
#ifdef _DOUBLE_DOUBLE
  postype.padding = 0;
#endif
  return postype;
}

// Counted from 0.
DEVICE int type_of(const PosType postype) { return postype.w; }

// From the neighbor to the center, in length units.
DEVICE real3 separation(const PosType center, const PosType neighbor) {
  const real3 d = {packed_difference(center.x, neighbor.x), packed_difference(center.y, neighbor.y),
                   packed_difference(center.z, neighbor.z)};
  return d;
}

DEVICE real squared_distance(const real3 d) { return d.x * d.x + d.y * d.y + d.z * d.z; }

// What squared_distance has lost by rounding, for sites less than four length units apart.
DEVICE real lost_square(const PosType a, const PosType b, const real r_squared) {
#ifdef _DOUBLE_DOUBLE
  return 0;
#else
  const int64 x = (int)(a.x - b.x), y = (int)(a.y - b.y), z = (int)(a.z - b.z);
  const real steps = (real)((int64)1 << 2 * PACKED_FRACTION_BITS);
  return (real)(int64)((uint64)(x * x) + (uint64)(y * y) + (uint64)(z * z) - (uint64)(r_squared * steps)) * (1 / steps);
#endif
}
