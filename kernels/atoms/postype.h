// The packed format in which force loops and list builders read atoms.
//
// A PosType holds one atom's position and type, so that a neighbor costs one aligned load. x, y and z are the position,
// and w is the type, counted from 0. Lengths are divided by LENGTH_UNIT, the largest power of two that does not exceed
// the neighbor cutoff.
//
//   Precision       Bytes   x, y and z
//   single, mixed   16      32-bit fixed point: position / LENGTH_UNIT * 2^28, modulo 2^32
//   double          32      doubles: position / LENGTH_UNIT
//
// A float would lose digits far from the origin. Fixed point has the same step everywhere, 2^-28 LENGTH_UNIT, but wraps
// around every 16 LENGTH_UNIT, so a PosType does not tell where in the box its atom is. Only differences have a
// meaning: the integer subtraction is exact for atoms less than 8 LENGTH_UNIT apart along each axis, and just its
// result is rounded to a float. Separations are thus as good in a huge box as in a small one. Use separation() for
// them, and the coord3 positions for anything absolute. NumberFormat::longest_safe_displacement says how far atoms may
// move between rebuilds before the wrap could show.
//
// An array over packed atoms, which PackedAtoms keeps, has three parts:
//
//   1. the owned atoms, sorted by bin;
//   2. the remote ghosts, as other ranks or the host supply them;
//   3. the periodic ghosts, sorted by bin: copies of 1 and 2, shifted by whole box edges, that lie within reach.
//
// A remote ghost within reach has a copy in part 3 even if its shift is zero. Lists name parts 1 and 3 only, so a loop
// needs neither the minimum image nor to know where a neighbor came from.
#pragma once

#include "kernels/core/real3.h"

// Holds a packed atom's velocity and ID, for potentials that read velocities.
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

// Converts a coordinate to the packed format.
DEVICE packed_coord to_packed_coord(const coord c) { return c * (1 / (double)LENGTH_UNIT); }
// Returns a - b in units of LENGTH_UNIT.
DEVICE real packed_difference(const packed_coord a, const packed_coord b) { return a - b; }

#else

typedef uint packed_coord;
typedef uint4 PosType;

// Converts a coordinate to the packed format. The cast to uint drops the high bits, and so wraps it.
DEVICE packed_coord to_packed_coord(const coord c) {
#ifdef _SINGLE_SINGLE
  return (uint)(c >> (COORD_FRACTION_BITS - PACKED_FRACTION_BITS));
#else
  return (uint)(int64)rint(c * ((1 << PACKED_FRACTION_BITS) / (double)LENGTH_UNIT));
#endif
}

// Returns a - b in units of LENGTH_UNIT. The cast to int undoes the wrap.
DEVICE real packed_difference(const packed_coord a, const packed_coord b) {
  return (real)(int)(a - b) * (1.0f / (1 << PACKED_FRACTION_BITS));
}

#endif

// Packs a position, and a type that counts from 0.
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

// Returns the type, counted from 0.
DEVICE int type_of(const PosType postype) { return postype.w; }

// Returns the vector from the neighbor to the center, in units of LENGTH_UNIT.
DEVICE real3 separation(const PosType center, const PosType neighbor) {
  const real3 d = {packed_difference(center.x, neighbor.x), packed_difference(center.y, neighbor.y),
                   packed_difference(center.z, neighbor.z)};
  return d;
}

DEVICE real squared_distance(const real3 d) { return d.x * d.x + d.y * d.y + d.z * d.z; }

// Returns whether squared_distance would exceed `limit`. Scaling the limit in place of the three differences is exact.
DEVICE bool is_beyond(const PosType a, const PosType b, const real limit) {
#ifdef _DOUBLE_DOUBLE
  return squared_distance(separation(a, b)) > limit;
#else
  const real3 steps = {(real)(int)(a.x - b.x), (real)(int)(a.y - b.y), (real)(int)(a.z - b.z)};
  return squared_distance(steps) > limit * (real)((int64)1 << 2 * PACKED_FRACTION_BITS);
#endif
}

// Returns the exact r^2 minus `r_squared`, which is what squared_distance has lost by rounding. The atoms must be less
// than 4 LENGTH_UNIT apart.
DEVICE real lost_square(const PosType a, const PosType b, const real r_squared) {
#ifdef _DOUBLE_DOUBLE
  return 0;
#else
  const int64 x = (int)(a.x - b.x), y = (int)(a.y - b.y), z = (int)(a.z - b.z);
  const real steps = (real)((int64)1 << 2 * PACKED_FRACTION_BITS);
  return (real)(int64)((uint64)(x * x) + (uint64)(y * y) + (uint64)(z * z) - (uint64)(r_squared * steps)) * (1 / steps);
#endif
}
