// The Ewald sum, over a list of k-vectors that holds one of each pair k and -k, as three ints. The equations are in
// lib/forces/kspace/ewald_sum.h.
#include "kernels/core/records.h"
#include "kernels/forces/kspace/group_sums.h"
#include "kernels/forces/kspace/kvectors.h"

// Stores each charge's fractional coordinates, between -1/2 and 1/2, and in `w` the charge itself.
KERNEL locate_charges(const KSpaceLaunch launch, GLOBAL Status* status, GLOBAL const coord3* positions,
                      GLOBAL const real* charges, GLOBAL real4* located) {
  const KSpaceBox box = kspace_box(launch, status);
  const int i = thread_index();
  if (i >= box.atoms) return;
  const accum3 f = fractions_of(positions[i], box);
  real4 charge;
  charge.x = f.x - rint(f.x), charge.y = f.y - rint(f.y), charge.z = f.z - rint(f.z), charge.w = charges[i];
  located[i] = charge;
}

// Returns exp(i k.r) at a charge.
DEVICE Complex phase_at(const real4 charge, GLOBAL const int* kvector) {
  const real half_turns = 2 * (kvector[0] * charge.x + kvector[1] * charge.y + kvector[2] * charge.z);
  const Complex phase = {cospi(half_turns), sinpi(half_turns)};
  return phase;
}

// Sums the structure factor S(k), with a block for each k-vector. `factors` gets the real and the imaginary part.
KERNEL sum_structure_factors(const KSpaceLaunch launch, GLOBAL Status* status, GLOBAL const int* kvectors,
                             GLOBAL const real4* located, GLOBAL accum* factors) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  GLOBAL const int* kvector = kvectors + 3 * block_index();
  accum re = 0, im = 0;
  for (int i = local_index(); i < box.atoms; i += BLOCK_SIZE) {
    const real4 charge = located[i];
    const Complex phase = phase_at(charge, kvector);
    re += charge.w * phase.re, im += charge.w * phase.im;
  }
  re = lane_sum(re, BLOCK_SIZE, scratch);
  im = lane_sum(im, BLOCK_SIZE, scratch);
  if (local_index() == 0) factors[2 * block_index()] = re, factors[2 * block_index() + 1] = im;
}

// Finds each k-vector's potential, phi(k) S(k), and sums the energy and the virial.
KERNEL solve_kvectors(const KSpaceLaunch launch, GLOBAL Status* status, const int count, GLOBAL const int* kvectors,
                      GLOBAL const accum* factors, GLOBAL Complex* potentials, GLOBAL accum* block_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  const int n = thread_index();
  if (n < count) {
    GLOBAL const int* kvector = kvectors + 3 * n;
    const accum re = factors[2 * n], im = factors[2 * n + 1];
    const accum response = response_to(exact_kvector_of(kvector[0], kvector[1], kvector[2], box), box);
    const Complex potential = {(real)(response * re), (real)(response * im)};
    potentials[n] = potential;
    real tally[TALLY_COUNT];
    tally_kvector(tally, potential.re * re + potential.im * im, kvector_of(kvector[0], kvector[1], kvector[2], box),
                  box);
    for (int column = 0; column < TALLY_COUNT; ++column) sums[column] = tally[column];
  }
  store_block_results(sums, TALLY_COUNT, 0, block_tallies, scratch);
}

// Sums the force on each charge over the k-vectors. `atom_tallies` is null unless they are wanted.
KERNEL gather_ewald_forces(const KSpaceLaunch launch, GLOBAL Status* status, const int count,
                           GLOBAL const int* kvectors, GLOBAL const real4* located, GLOBAL const Complex* potentials,
                           GLOBAL const int* host_index, GLOBAL accum3* forces, GLOBAL accum* atom_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  const int i = thread_index() / THREADS_PER_ATOM, lane = thread_index() % THREADS_PER_ATOM;
  accum3 force = make_accum3(0, 0, 0);
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  for (int n = lane; n < count && i < box.atoms; n += THREADS_PER_ATOM) {
    const real4 charge = located[i];
    GLOBAL const int* kvector = kvectors + 3 * n;
    const KVector k = kvector_of(kvector[0], kvector[1], kvector[2], box);
    const Complex phase = phase_at(charge, kvector), potential = potentials[n];
    force = add_scaled(force, 2 * charge.w * (phase.im * potential.re - phase.re * potential.im),
                       make_accum3(k.x, k.y, k.z));
    if (!atom_tallies) continue;
    real tally[TALLY_COUNT];
    tally_kvector(tally, charge.w * (phase.re * potential.re + phase.im * potential.im), k, box);
#pragma unroll
    for (int column = 0; column < TALLY_COUNT; ++column) sums[column] += tally[column];
  }
  const bool leads = lane == 0 && i < box.atoms;
  force = lane_sum_vector(force, THREADS_PER_ATOM, scratch);
  if (leads) store_force(forces + i, force, box);
#pragma unroll
  for (int column = 0; column < TALLY_COUNT; ++column) {
    const accum sum = lane_sum(sums[column], THREADS_PER_ATOM, scratch);
    if (leads && atom_tallies) atom_tallies[(int64)host_index[i] * TALLY_COUNT + column] = sum;
  }
}

// Sums the interaction between two groups, from the structure factors of the CHARGE_SETS.
KERNEL interact_by_kvectors(const KSpaceLaunch launch, GLOBAL Status* status, const int count,
                            GLOBAL const int* kvectors, GLOBAL const accum* first, GLOBAL const accum* second,
                            GLOBAL const accum* both, GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  accum sums[INTERACTION_COUNT] = {0, 0, 0, 0};
  const int n = thread_index();
  if (n < count) {
    const accum3 k = exact_kvector_of(kvectors[3 * n], kvectors[3 * n + 1], kvectors[3 * n + 2], box);
    // These sums are of exp(+i k.r).
    const accum factors[2 * CHARGE_SETS] = {first[2 * n],       -first[2 * n + 1], second[2 * n],
                                            -second[2 * n + 1], both[2 * n],       -both[2 * n + 1]};
    interact_by_kvector(sums, factors, response_to(k, box), k, launch);
  }
  store_block_results(sums, INTERACTION_COUNT, 0, block_sums, scratch);
}

// Adds up the `count` parts of structure factors that each rank has, in the order of the ranks.
KERNEL add_factors_of_ranks(const int count, const int ranks, GLOBAL const accum* of_ranks, GLOBAL accum* factors) {
  if (thread_index() >= count) return;
  accum sum = 0;
  for (int rank = 0; rank < ranks; ++rank) sum += of_ranks[(int64)rank * count + thread_index()];
  factors[thread_index()] = sum;
}
