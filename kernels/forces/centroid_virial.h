// The centroid form of the per-atom virial, which is not symmetric where more than two atoms interact.
// Surblys, Matsubara, Kikugawa and Ohara, Phys Rev E, 99, 051301(R) (2019).
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// Its components are xx, yy, zz, xy, xz, yz, yx, zx, zy, with the arm's axis first.
enum { CENTROID_COUNT = 9 };

END_SHARED

#ifdef DEVICE
#include "kernels/core/accum3.h"

// Adds the outer product of `arm` and `force` to a centroid virial.
DEVICE void add_centroid_moment(accum* virial, const accum3 arm, const accum3 force) {
  virial[0] += arm.x * force.x, virial[1] += arm.y * force.y, virial[2] += arm.z * force.z;
  virial[3] += arm.x * force.y, virial[4] += arm.x * force.z, virial[5] += arm.y * force.z;
  virial[6] += arm.y * force.x, virial[7] += arm.z * force.x, virial[8] += arm.z * force.y;
}

// Stores a centroid virial in one row of an array.
DEVICE void store_centroid_virial(GLOBAL accum* rows, const int row, const accum* virial) {
#pragma unroll
  for (int k = 0; k < CENTROID_COUNT; ++k) rows[(int64)row * CENTROID_COUNT + k] = virial[k];
}
#endif
