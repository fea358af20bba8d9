// What the host and the kernels share about the long-range solvers.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These are the parameters of a k-space sum; see kspace_box in kvectors.h.
SHARED_STRUCT(KSpaceLaunch) {
  accum length_unit, per_slab_volfactor;
  // This is 4 pi times the solver's scale.
  accum strength;
  // This is 1 / (4 g_ewald^2), in length units.
  accum gaussian_width;
  int atoms, adds_to_forces, has_z_force, slot;
};

// This describes PPPM's mesh; see PppmSettings in lib/forces/kspace/pppm.h.
SHARED_STRUCT(Mesh) {
  // Analytic differentiation uses these: the factor on the potential's slope, the phase of the self force at the origin
  // and its growth for each mesh step, and the amplitudes of its two harmonics.
  accum steps_per_length[3], phase[3], phase_per_step[3];
  // Multiplied by an edge in length units, this gives the number of aliases that the influence function sums each way.
  accum aliases_per_length[3];
  real self_force[6];
  // These convert between charge and the mesh's fixed-point steps.
  real steps_per_charge, charge_per_step;
  int size[3];
  // These bound the points that an atom's stencil may touch.
  int lowest[3], highest[3];
  // The mesh in memory is the whole, or just those points. These are its size and the index of its first point.
  int stored[3], first_stored[3];
  // The second mesh of fields starts at this point of its buffer, which may be that of the first.
  int second_start;
};

// A brick is a box of mesh points, which may wrap around the mesh. These are its first point and its size.
typedef struct {
  int first[3], size[3];
} MeshBrick;

// These coefficients give what each charge q at height z gets beside the sum over k-vectors. The energy is q (a q + b +
// c z + d z^2), and the force along z is q (e + f z).
SHARED_STRUCT(ChargeCorrection) {
  accum energy[4], force[2];
  // Divided by the box's volume in length units, this adds to b.
  accum background;
  int atoms;
};

END_SHARED
