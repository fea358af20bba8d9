// Adds up what the bonded terms hand to each atom. Atoms' tallies are in the host's order.
#include "kernels/core/accum3.h"
#include "kernels/core/status.h"
#include "kernels/forces/centroid_virial.h"

// Sums each atom's slots, which run from its start to the next atom's; see bonded_loop.cl. The sum is added to `forces`
// if `adds` is set, and otherwise overwrites them.
KERNEL collect_partial_forces(const int atoms, const int adds, GLOBAL const int* host_index, GLOBAL const int* starts,
                              GLOBAL const accum3* partial_forces, GLOBAL const accum* partial_tallies,
                              GLOBAL accum3* forces, GLOBAL accum* atom_tallies, GLOBAL const Status* status,
                              const int turn_slot) {
  const int i = thread_index();
  if (i >= atoms || is_halted(status, turn_slot)) return;
  const int atom = host_index[i], first = starts[atom], end = starts[atom + 1];
  if (first < end || !adds) {
    accum3 force = adds ? forces[i] : make_accum3(0, 0, 0);
#pragma unroll 4
    for (int slot = first; slot < end; ++slot) force = add_scaled(force, 1, partial_forces[slot]);
    forces[i] = force;
  }
  if (!partial_tallies) return;
  // A slot's columns are loaded together, so that their latencies overlap.
  accum tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  for (int slot = first; slot < end; ++slot) {
#pragma unroll
    for (int k = 0; k < TALLY_COUNT; ++k) tally[k] += partial_tallies[(int64)slot * TALLY_COUNT + k];
  }
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) atom_tallies[(int64)atom * TALLY_COUNT + k] = tally[k];
}

// Sums each atom's slots of the centroid virial.
KERNEL collect_partial_centroids(const int atoms, GLOBAL const int* starts, GLOBAL const accum* partial_centroids,
                                 GLOBAL accum* centroid_virials) {
  const int atom = thread_index();
  if (atom >= atoms) return;
  accum virial[CENTROID_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
  for (int slot = starts[atom]; slot < starts[atom + 1]; ++slot) {
#pragma unroll
    for (int k = 0; k < CENTROID_COUNT; ++k) virial[k] += partial_centroids[(int64)slot * CENTROID_COUNT + k];
  }
  store_centroid_virial(centroid_virials, atom, virial);
}
