// What an angular-dependent embedding potential keeps of each atom's surroundings. With d from a neighbor to the
// center, and three weights that depend on the distance r,
//   density = sum of rho(r),  dipole = sum of u(r) d,  quadrupole = sum of w(r) (d d - r^2 / 3)
// The formula of such a potential's forces defines OF_MOMENTS, and its pair_term gets both atoms' moments too.
#pragma once

#include "kernels/core/real3.h"
#include "kernels/forces/pair/records.h"

// Holds a symmetric matrix without a trace.
typedef struct {
  real xx, yy, xy, xz, yz;
} Quadrupole;

// This is a row of MOMENT_ROW reals. In place of the density it has fp, the slope of the embedding energy.
typedef struct __attribute__((aligned(16))) {
  real3 dipole;
  real fp;
  Quadrupole quadrupole;
  real padding[3];
} Moments;

typedef struct {
  real density, dipole, quadrupole;
} RadialWeights;

// Loads atom i's moments from what tile_moments.cl has made.
DEVICE Moments moments_of(const uint i, GLOBAL const real* tiles) {
  GLOBAL const real4* tile = (GLOBAL const real4*)tiles + i / MOMENT_TILE * TILE_RECORDS;
  const real4 first = tile[i % MOMENT_TILE], second = tile[MOMENT_TILE + i % MOMENT_TILE];
  const real last = ((GLOBAL const real*)(tile + 2 * MOMENT_TILE))[i % MOMENT_TILE];
  const Moments moments = {
      {first.x, first.y, first.z}, first.w, {second.x, second.y, second.z, second.w, last}, {0, 0, 0}};
  return moments;
}

// Multiplies the matrix by a vector.
DEVICE real3 quadrupole_times(const Quadrupole q, const real3 v) {
  return make_real3(q.xx * v.x + q.xy * v.y + q.xz * v.z, q.xy * v.x + q.yy * v.y + q.yz * v.z,
                    q.xz * v.x + q.yz * v.y - (q.xx + q.yy) * v.z);
}

// Returns the sum of the squares of all nine elements.
DEVICE real squared_norm(const Quadrupole q) {
  return 2 * (q.xx * q.xx + q.xx * q.yy + q.yy * q.yy + q.xy * q.xy + q.xz * q.xz + q.yz * q.yz);
}
