// Finds an atom's NEAREST nearest neighbors, with one thread. Of two equally far, the one that is met first is taken.
#pragma once

#include "kernels/output/structure/walk.h"

#if NEAREST

// Holds the nearest so far in ascending order. All loops over it are unrolled, so that it stays in registers.
struct Visitor {
  real distance_squared[NEAREST];
  int index[NEAREST];
};

DEVICE void visit(Visitor* visitor, const Neighbor neighbor) {
  if (neighbor.distance_squared >= visitor->distance_squared[NEAREST - 1]) return;
#pragma unroll
  for (int k = NEAREST - 1; k >= 0; --k) {
    const int before = max(k - 1, 0);
    const bool goes_further = k > 0 && neighbor.distance_squared < visitor->distance_squared[before];
    if (neighbor.distance_squared >= visitor->distance_squared[k]) continue;
    visitor->distance_squared[k] = goes_further ? visitor->distance_squared[before] : neighbor.distance_squared;
    visitor->index[k] = goes_further ? visitor->index[before] : neighbor.index;
  }
}

// Stores the separations of the nearest neighbors, and returns false if the atom is not selected or has too few.
DEVICE bool find_nearest(const Walk* walk, const Center center, real3* separations) {
  Visitor visitor;
#pragma unroll
  for (int k = 0; k < NEAREST; ++k) visitor.distance_squared[k] = INFINITY, visitor.index[k] = -1;
  walk_neighbors(walk, center, &visitor);
  if (visitor.index[NEAREST - 1] < 0) return false;
#pragma unroll
  for (int k = 0; k < NEAREST; ++k) separations[k] = separation(center.postype, walk->postypes[visitor.index[k]]);
  return true;
}

#endif
