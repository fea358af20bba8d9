// The one loop of bonds, angles, dihedrals and impropers, with a thread for each term. The formula comes before this
// file.
//
// Each member of a term has a slot of its own for its partial force, and collect_partial_forces adds up each atom's
// slots. That needs no atomics, and no sum can overflow.
#include "kernels/core/lanes.h"
#include "kernels/core/records.h"
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"
#include "kernels/forces/bonded/packed_force.h"
#include "kernels/forces/bonded/records.h"
#include "kernels/forces/centroid_virial.h"

#ifndef NUM_ONLOOKERS
#define NUM_ONLOOKERS 0
#endif

// Evaluates each term, and stores its partial forces. `terms` holds columns: the type, each member's atom in the host's
// order, and each member's slot. A member whose slot is -1 gets nothing, and its part is left out of the totals.
// `places` is from choose_images. `partial_tallies` and `partial_centroids` are null unless they are wanted.
KERNEL bonded_terms(const BondedLaunch launch, GLOBAL const int* terms, GLOBAL const int* places,
                    GLOBAL const int* host_index, GLOBAL const coord3* positions, GLOBAL const int* types,
                    GLOBAL const int* ids, GLOBAL const real* charges, GLOBAL const BondedParameters* parameters,
                    GLOBAL const accum* table, GLOBAL PackedForce* partial_forces, GLOBAL accum* partial_tallies,
                    GLOBAL accum* partial_centroids, GLOBAL accum* block_tallies, GLOBAL Status* status) {
  accum totals[TOTAL_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0};
  if (thread_index() < launch.terms && !is_halted(status, launch.slot)) {
    const Lattice lattice = BOX_OF(status)->periods.lattice;
    GLOBAL const int* term = terms + thread_index();
    GLOBAL const int* place = places + thread_index();
    Shape shape;
    coord3 points[NUM_ATOMS];
    int slots[NUM_ATOMS];
    FOR_EACH_MEMBER(k) {
      const int atom = term[(int64)(1 + k) * launch.terms], i = place[(int64)k * launch.terms];
      slots[k] = term[(int64)(1 + NUM_ATOMS + k) * launch.terms];
      points[k] = positions[i];
      // What the formula does not look at, the compiler does not load.
      shape.type[k] = types[atom] - 1;
      shape.charge[k] = charges ? charges[i] : 0;
      if (k < 2) shape.faults.atoms[k] = i;
    }
    FOR_EACH_MEMBER(k) {
      shape.place[k] = make_accum3(0, 0, 0);
      if (k == 1) continue;
      const Shift image = decode_shift(place[(int64)(NUM_ATOMS + max(k - 1, 0)) * launch.terms]);
      shape.place[k] = scaled(1 / LENGTH_UNIT, displacement(points[1], shifted(points[k], image, lattice)));
    }
    shape.atom_types = launch.atom_types, shape.table = table, shape.coulomb_energy = 0;
    shape.extra_shear = make_accum3(0, 0, 0);
    shape.faults.status = status, shape.faults.slot = launch.slot, shape.host_index = host_index, shape.ids = ids;

    ValueAndGradient energy = bonded_energy(parameters[term[0]], &shape);
    // The forces sum to nothing, which spares one member's arithmetic.
    energy.gradient[1] = make_accum3(0, 0, 0);
    totals[0] = energy.value, totals[TALLY_COUNT] = shape.coulomb_energy;
    totals[4] = shape.extra_shear.x, totals[5] = shape.extra_shear.y, totals[6] = shape.extra_shear.z;
    FOR_EACH_MEMBER(k) {
      if (k == 1) continue;
      energy.gradient[1] = add_scaled(energy.gradient[1], -1, energy.gradient[k]);
      add_moment(totals, shape.place[k], scaled(-1, energy.gradient[k]));
    }

    int receivers = 0;
    FOR_EACH_MEMBER(k) {
      if (slots[k] < 0) continue;
      ++receivers;
      partial_forces[slots[k]] = pack_force(scaled(-1 / LENGTH_UNIT, energy.gradient[k]));
      if (TALLIES && partial_tallies) {
#pragma unroll
        for (int column = 0; column < TALLY_COUNT; ++column) {
          partial_tallies[(int64)slots[k] * TALLY_COUNT + column] =
              k < NUM_ATOMS - NUM_ONLOOKERS ? totals[column] / (NUM_RECEIVERS - NUM_ONLOOKERS) : 0;
        }
      }
      if (NUM_RECEIVERS > 2 && TALLIES && partial_centroids) {
        accum3 arm = shape.place[k];
        FOR_EACH_MEMBER(other) arm = add_scaled(arm, ACCUM(-1.0) / NUM_ATOMS, shape.place[other]);
        accum virial[CENTROID_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
        add_centroid_moment(virial, arm, scaled(-1, energy.gradient[k]));
        store_centroid_virial(partial_centroids, slots[k], virial);
      }
    }
    totals[0] -= shape.coulomb_energy;
#pragma unroll
    for (int column = 0; column < TOTAL_COUNT; ++column) totals[column] *= (accum)receivers / NUM_RECEIVERS;
  }

#if TALLIES
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(totals, TOTAL_COUNT, 0, block_tallies, scratch);
#endif
}
