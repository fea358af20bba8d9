// What the host and the kernels share about the long-range solvers.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// The cell of a long-range sum. Lengths are in length units, but for the origin's.
SHARED_STRUCT(KSpaceBox) {
  coord origin[3];
  // The inverse of the matrix of edges: xx, yy, zz, xy, xz, yz.
  accum inverse[6];
  // 4 pi over the volume, times the solver's scale.
  accum strength;
  // 1 / (4 g^2), for Gaussians of splitting parameter g.
  accum gaussian_width;
  int atoms, adds_to_forces, has_z_force;
};

SHARED_STRUCT(Mesh) {
  // Of analytic differentiation: the factor on the potential's slope, the phase of the self force at the origin and its
  // growth for each mesh step, and the amplitudes of its two harmonics.
  accum steps_per_length[3], phase[3], phase_per_step[3];
  real self_force[6];
  // The fixed-point steps of the mesh's charges.
  real steps_per_charge, charge_per_step;
  int size[3], aliases[3];
  // The points that an atom's stencil may touch.
  int lowest[3], highest[3];
  // The mesh in memory: all of it, or just those points, with the index of the first.
  int stored[3], first_stored[3];
  unsigned step;
};

// What each charge q at height z gets beside the sum over waves. The energy is q (a q + b + c z + d z^2), and the force
// along z is q (e + f z).
SHARED_STRUCT(ChargeCorrection) {
  accum energy[4], force[2];
  int atoms;
};

END_SHARED
