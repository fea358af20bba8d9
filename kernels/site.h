// A site is an atom or an image as the force loops see it: position and type in one word.
//
// Outside double precision the position is 32-bit fixed point that wraps around. The difference of two nearby sites is
// still exact, so separations are as good far from the origin, and in a huge box, as anywhere else.
#pragma once

#include "kernels/triples.h"

// What a site has beside its place, for potentials that read velocities.
typedef struct __attribute__((aligned(16))) {
  Triple velocity;
  int id;
} Movement;

#ifdef _DOUBLE_DOUBLE

typedef double site_coord;
typedef struct __attribute__((aligned(16))) {
  double x, y, z;
  int w, padding;
} Site;

DEVICE site_coord to_site_coord(const coord c) { return c * (1 / (double)LENGTH_UNIT); }
DEVICE real site_difference(const site_coord a, const site_coord b) { return a - b; }

#else

typedef uint site_coord;
typedef uint4 Site;

DEVICE site_coord to_site_coord(const coord c) {
#ifdef _SINGLE_SINGLE
  return (uint)(c >> (COORD_FRACTION_BITS - SITE_FRACTION_BITS));
#else
  return (uint)(int64)rint(c * ((1 << SITE_FRACTION_BITS) / (double)LENGTH_UNIT));
#endif
}

DEVICE real site_difference(const site_coord a, const site_coord b) {
  return (real)(int)(a - b) * (1.0f / (1 << SITE_FRACTION_BITS));
}

#endif

DEVICE Site make_site(const Point position, const int type) {
  Site site;
  site.x = to_site_coord(position.x);
  site.y = to_site_coord(position.y);
  site.z = to_site_coord(position.z);
  site.w = type;
#ifdef _DOUBLE_DOUBLE
  site.padding = 0;
#endif
  return site;
}

// Counted from 0.
DEVICE int type_of(const Site site) { return site.w; }

// From the neighbor to the center, in length units.
DEVICE Triple separation(const Site center, const Site neighbor) {
  const Triple d = {site_difference(center.x, neighbor.x), site_difference(center.y, neighbor.y),
                    site_difference(center.z, neighbor.z)};
  return d;
}

DEVICE real squared_distance(const Triple d) { return d.x * d.x + d.y * d.y + d.z * d.z; }

// What squared_distance has lost by rounding, for sites less than four length units apart.
DEVICE real lost_square(const Site a, const Site b, const real r_squared) {
#ifdef _DOUBLE_DOUBLE
  return 0;
#else
  const int64 x = (int)(a.x - b.x), y = (int)(a.y - b.y), z = (int)(a.z - b.z);
  const real steps = (real)((int64)1 << 2 * SITE_FRACTION_BITS);
  return (real)(int64)((uint64)(x * x) + (uint64)(y * y) + (uint64)(z * z) - (uint64)(r_squared * steps)) * (1 / steps);
#endif
}
