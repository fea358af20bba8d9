// What a k-space sum needs beside its k-vectors: self energy, neutralizing background, and the slab correction. The
// equations are in lib/forces/kspace/kspace_force.h.
#include "kernels/core/lanes.h"
#include "kernels/core/records.h"
#include "kernels/domain/box_state.h"
#include "kernels/forces/kspace/records.h"

// Sums q z at the charges, which may be on virtual sites, and q z^2 at the atoms, with z in length units.
KERNEL sum_charge_moments(const int atoms, GLOBAL const coord3* charge_positions, GLOBAL const coord3* positions,
                          GLOBAL const int* host_index, GLOBAL const accum* charges, GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index();
  accum moments[2] = {0, 0};
  if (i < atoms) {
    const accum q = charges[host_index[i]], z = to_length(positions[i].z) * (1 / LENGTH_UNIT);
    moments[0] = q * (to_length(charge_positions[i].z) * (1 / LENGTH_UNIT)), moments[1] = q * z * z;
  }
  store_block_results(moments, 2, 0, block_sums, scratch);
}

// Adds the corrections to each owned atom's force and energy. Either `forces` or `atom_tallies` may be null.
KERNEL correct_charges(const ChargeCorrection p, GLOBAL const coord3* positions, GLOBAL const int* host_index,
                       GLOBAL const accum* charges, GLOBAL accum3* forces, GLOBAL accum* atom_tallies,
                       GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= p.atoms) return;
  const accum q = charges[host_index[i]], z = to_length(positions[i].z);
  if (forces) forces[i].z += q * (p.force[0] + p.force[1] * z);
  if (atom_tallies) {
    accum background = p.background;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) background *= BOX_OF(status)->inverse[axis] * LENGTH_UNIT;
    atom_tallies[(int64)host_index[i] * TALLY_COUNT] +=
        q * (p.energy[0] * q + p.energy[1] + background + (p.energy[2] + p.energy[3] * z) * z);
  }
}
