// What the k-space sums share. Their charges are scaled as those of the packed atoms are.
#pragma once

#include "kernels/core/accum3.h"
#include "kernels/core/lanes.h"
#include "kernels/core/real3.h"
#include "kernels/domain/box_state.h"
#include "kernels/forces/kspace/records.h"

// This is the box of a k-space sum, which is stretched along z for a slab. Lengths are in length units, but for the
// origin's.
typedef struct {
  coord origin[3];
  // This is the inverse of the matrix of edges, as xx, yy, zz, xy, xz, yz.
  accum inverse[6];
  // This is 4 pi over the volume, times the solver's scale.
  accum strength;
  accum gaussian_width;
  // A halted turn has no atoms.
  int atoms, adds_to_forces, has_z_force;
} KSpaceBox;

// Returns the box of the sum, from the present one in the Status.
DEVICE KSpaceBox kspace_box(const KSpaceLaunch launch, GLOBAL const Status* status) {
  KSpaceBox box;
#pragma unroll
  for (int k = 0; k < 3; ++k) box.origin[k] = BOX_OF(status)->bounds.low[k];
  const accum stretched_unit = launch.length_unit * launch.per_slab_volfactor;
#pragma unroll
  for (int k = 0; k < 6; ++k)
    box.inverse[k] = BOX_OF(status)->inverse[k] * (k == 2 || k > 3 ? stretched_unit : launch.length_unit);
  box.strength = launch.strength * (box.inverse[0] * box.inverse[1] * box.inverse[2]);
  box.gaussian_width = launch.gaussian_width;
  box.atoms = is_halted(status, launch.slot) ? 0 : launch.atoms;
  box.adds_to_forces = launch.adds_to_forces, box.has_z_force = launch.has_z_force;
  return box;
}

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real re, im;
} Complex;

// A k-vector is in radians for each length unit.
typedef real3 KVector;

// Returns a position's fractional coordinates in the box.
DEVICE accum3 fractions_of(const coord3 position, const KSpaceBox box) {
  const accum3 d = scaled(1 / LENGTH_UNIT, displacement(COORD3_OF(box.origin), position));
  return BOX_MATRIX_TIMES(box.inverse, d);
}

// Returns the k-vector with a, b and c periods along the box's edges, in accums.
DEVICE accum3 exact_kvector_of(const int a, const int b, const int c, const KSpaceBox box) {
  return scaled(ACCUM(6.28318530717958647692),
                make_accum3(box.inverse[0] * a, box.inverse[3] * a + box.inverse[1] * b,
                            box.inverse[4] * a + box.inverse[5] * b + box.inverse[2] * c));
}

DEVICE KVector kvector_of(const int a, const int b, const int c, const KSpaceBox box) {
  const accum3 exact = exact_kvector_of(a, b, c, box);
  return make_real3(exact.x, exact.y, exact.z);
}

// Returns phi(k) = (4 pi / V) exp(-k^2 / (4 g^2)) / k^2, the potential of a unit structure factor. It takes accums,
// since the exponential would magnify a float's rounding.
DEVICE accum response_to(const accum3 k, const KSpaceBox box) {
  return box.strength * exp(-box.gaussian_width * squared_length(k)) / squared_length(k);
}

// Fills in the tally of a k-vector with the energy E. The virial is
//   W_ab = E [delta_ab - 2 (1 / k^2 + 1 / (4 g^2)) k_a k_b]
DEVICE void tally_kvector(real* tally, const real energy, const KVector k, const KSpaceBox box) {
  const real square = real3_dot(k, k),
             stiffness = square > 0 ? -2 * energy * (1 / square + (real)box.gaussian_width) : 0;
  tally[0] = energy;
  tally[1] = energy + stiffness * k.x * k.x, tally[2] = energy + stiffness * k.y * k.y;
  tally[3] = energy + stiffness * k.z * k.z;
  tally[4] = stiffness * k.x * k.y, tally[5] = stiffness * k.x * k.z, tally[6] = stiffness * k.y * k.z;
}

// Stores or adds `force`, which is in energy per length unit, in the host's units.
DEVICE void store_force(GLOBAL accum3* target, accum3 force, const KSpaceBox box) {
  if (!box.has_z_force) force.z = 0;
  *target = add_scaled(box.adds_to_forces ? *target : make_accum3(0, 0, 0), 1 / LENGTH_UNIT, force);
}
