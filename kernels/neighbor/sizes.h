// What a list build knows of the atoms' sizes. BY_RADII, a pair's cutoff is the sum of its radii and the skin.
//
// If the list is GRADED, a few atoms are far larger than the rest. The bins then suit the small atoms, and the large
// ones are also listed by cells, which are blocks of bins. An atom looks for each class only as far as that can reach.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/neighbor/records.h"

// The largest radius is counted in so many steps of LENGTH_UNIT, since only integers have an atomic maximum.
#define RADIUS_STEPS 65536

typedef struct {
  SizeSettings settings;
  // This has each packed atom's radius, in the host's units.
  GLOBAL const accum* radii;
  GLOBAL const TypeSize* of_type;
} Sizes;

DEVICE real scaled_radius(const Sizes sizes, const int j) { return (real)sizes.radii[j] * (1 / LENGTH_UNIT); }

DEVICE bool is_large(const Sizes sizes, const int j, const PosType postype) {
  return BY_RADII ? scaled_radius(sizes, j) > sizes.settings.largest_small_radius
                  : sizes.of_type[type_of(postype)].is_large != 0;
}

// Returns whether the packed atoms i and j, which are so far apart, are within the skin of touching.
DEVICE bool almost_touch(const Sizes sizes, const int i, const int j, const real distance_squared) {
  const real cutoff = scaled_radius(sizes, i) + scaled_radius(sizes, j) + sizes.settings.skin;
  return !(distance_squared > cutoff * cutoff);
}

// Returns how far atom i must look for large or for small atoms, squared.
DEVICE real squared_reach(const Sizes sizes, const int i, const PosType postype, const bool for_large,
                          GLOBAL const int* largest_radius) {
  if (!BY_RADII) return sizes.of_type[type_of(postype)].reach_squared[for_large];
  const real other = for_large ? (real)*largest_radius / RADIUS_STEPS : sizes.settings.largest_small_radius;
  const real reach = scaled_radius(sizes, i) + other + sizes.settings.skin;
  return reach * reach;
}
