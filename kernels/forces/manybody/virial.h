// The virial of forces that do not act along a line between two atoms.
#pragma once

#include "kernels/core/real3.h"

// Adds weight * (a b + b a) / 2 to the virial in `tally`.
DEVICE void add_virial(real* tally, const real weight, const real3 a, const real3 b) {
  tally[1] += weight * a.x * b.x, tally[2] += weight * a.y * b.y, tally[3] += weight * a.z * b.z;
  tally[4] += weight * (a.x * b.y + a.y * b.x) / 2;
  tally[5] += weight * (a.x * b.z + a.z * b.x) / 2;
  tally[6] += weight * (a.y * b.z + a.z * b.y) / 2;
}
