// Adds up what the bonded terms hand to each atom. Atoms' tallies are in the host's order.
#include "kernels/core/accum3.h"
#include "kernels/core/status.h"
#include "kernels/forces/bonded/packed_force.h"
#include "kernels/forces/centroid_virial.h"

// Sums each atom's slots, which run from its start to the next atom's; see bonded_loop.cl. The sum is added to `forces`
// if `adds` is set, and otherwise overwrites them.
KERNEL collect_partial_forces(const int atoms, const int adds, GLOBAL const int* host_index, GLOBAL const int* starts,
                              GLOBAL const PackedForce* partial_forces, GLOBAL const accum* partial_tallies,
                              GLOBAL accum3* forces, GLOBAL accum* atom_tallies, GLOBAL const Status* status,
                              const int turn_slot) {
  const int i = thread_index();
  if (i >= atoms || is_halted(status, turn_slot)) return;
  const int atom = host_index[i], first = starts[atom], end = starts[atom + 1];
  if (first < end || !adds) {
    accum3 force = adds ? forces[i] : make_accum3(0, 0, 0);
#pragma unroll 4
    for (int slot = first; slot < end; ++slot) force = add_scaled(force, 1, unpack_force(partial_forces[slot]));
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

// Returns an atom's slots among those of one potential. `starts` is null if there is no such potential.
DEVICE int2 slots_of(const int atom, GLOBAL const int* starts) {
  int2 slots;
  slots.x = starts ? starts[atom] : 0, slots.y = starts ? starts[atom + 1] : 0;
  return slots;
}

#define SLOTS_AT_ONCE 8

// A backbone atom has dozens of slots, and the launch lasts as long as its slowest thread, so their loads overlap.
DEVICE accum3 add_slots(accum3 force, const int2 slots, GLOBAL const PackedForce* partial_forces) {
#pragma unroll 1
  for (int first = slots.x; first < slots.y; first += SLOTS_AT_ONCE) {
    PackedForce parts[SLOTS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < SLOTS_AT_ONCE; ++k)
      parts[k] = first + k < slots.y ? partial_forces[first + k] : pack_force(make_accum3(0, 0, 0));
#pragma unroll
    for (int k = 0; k < SLOTS_AT_ONCE; ++k) force = add_scaled(force, 1, unpack_force(parts[k]));
  }
  return force;
}

// Adds the slots of up to six potentials to `forces`, in the order in which a launch for each would.
KERNEL collect_several_forces(const int atoms, GLOBAL const int* host_index, GLOBAL accum3* forces,
                              GLOBAL const Status* status, const int turn_slot, GLOBAL const int* starts0,
                              GLOBAL const int* starts1, GLOBAL const int* starts2, GLOBAL const int* starts3,
                              GLOBAL const int* starts4, GLOBAL const int* starts5, GLOBAL const PackedForce* parts0,
                              GLOBAL const PackedForce* parts1, GLOBAL const PackedForce* parts2,
                              GLOBAL const PackedForce* parts3, GLOBAL const PackedForce* parts4,
                              GLOBAL const PackedForce* parts5) {
  const int i = thread_index();
  if (i >= atoms || is_halted(status, turn_slot)) return;
  const int atom = host_index[i];
  const int2 slots0 = slots_of(atom, starts0), slots1 = slots_of(atom, starts1), slots2 = slots_of(atom, starts2);
  const int2 slots3 = slots_of(atom, starts3), slots4 = slots_of(atom, starts4), slots5 = slots_of(atom, starts5);
  const accum3 half_way = add_slots(add_slots(add_slots(forces[i], slots0, parts0), slots1, parts1), slots2, parts2);
  forces[i] = add_slots(add_slots(add_slots(half_way, slots3, parts3), slots4, parts4), slots5, parts5);
}
