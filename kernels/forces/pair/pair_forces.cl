// Pair forces, with energy and virial if TALLIES is set, and the integration that follows them.
#include "kernels/forces/manybody/scatter.h"
#include "kernels/forces/pair/pair_loop.h"
#include "kernels/neighbor/piece_sums.h"
#include "kernels/step/verlet.h"

// Sums each owned atom's force over its full list, and then carries out `step`. `own_energies` is what an embedding
// pass adds to each atom, `self_energies` is for a unit charge of each type, and `three_body_*` is what the many-body
// loop has scattered. `atom_tallies` is in the host's order. With SUMS_KINETIC_ENERGY, `block_kinetic` gets each
// block's sum of m v^2 after the step.
KERNEL pair_forces(const PairLaunch launch, const VerletStep step, const PairParams uniform,
                   GLOBAL const PosType* postypes, GLOBAL const uint4* list, GLOBAL const int* counts,
                   GLOBAL const VaryingWords* parameters, GLOBAL const real4* tables, GLOBAL const real* fp,
                   GLOBAL const real* own_energies, GLOBAL const real* charges, GLOBAL const PosType* virtual_sites,
                   GLOBAL const real* self_energies, GLOBAL accum3* forces, GLOBAL accum* block_tallies,
                   GLOBAL accum* atom_tallies, GLOBAL coord3* positions, GLOBAL accum3* velocities,
                   GLOBAL const coord3* xhold, GLOBAL const int* host_index, GLOBAL const int* groups,
                   GLOBAL const accum* masses, GLOBAL const OwnGhosts* own_ghosts, GLOBAL PosType* next_postypes,
                   GLOBAL accum* block_kinetic, GLOBAL Status* status, const ScatterFormat scattered,
                   GLOBAL int64* three_body_forces, GLOBAL int64* three_body_tallies, GLOBAL const real4* extras,
                   GLOBAL const VelocityTag* velocity_tags, GLOBAL accum3* aux_outputs, const int part,
                   GLOBAL const int* borders, const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM;
  pass_turn(step.end, status, launch.slot);
  if (may_leave(status, launch.slot)) return;
  const bool active =
      !is_halted(status, launch.slot) && i < launch.atoms && is_in_part(i, part, borders) && block_is_in_piece(piece);
  const bool leads = active && thread_index() % THREADS_PER_ATOM == 0;
  const PairInputs inputs = {postypes, list,    counts,        parameters, tables,        fp,
                             status,   charges, virtual_sites, extras,     velocity_tags, status->turns[launch.slot]};
  accum3 gathered = make_accum3(0, 0, 0);
  if (GATHERS && leads) {
    gathered = make_accum3(gather(three_body_forces, scattered, 0, i), gather(three_body_forces, scattered, 1, i),
                           gather(three_body_forces, scattered, 2, i));
  }
  PairSums sums = sum_over_neighbors(i, active, uniform, inputs, launch, 0);
  accum3 pair_force = lane_sum_vector(sums.force, THREADS_PER_ATOM, scratch);
  if (GATHERS) pair_force = add_scaled(pair_force, 1, gathered);
#if HAS_AUX_OUTPUT
  const accum3 aux_output = lane_sum_vector(sums.aux_output, THREADS_PER_ATOM, scratch);
  if (leads)
    aux_outputs[i] = add_scaled(launch.adds_to_aux_outputs ? aux_outputs[i] : make_accum3(0, 0, 0), 1, aux_output);
#endif

#if TALLIES
  // Each pair is in two lists.
  accum* tally = sums.tally;
#pragma unroll
  for (int k = 0; k < TALLY_COUNT + HAS_COULOMB; ++k) tally[k] /= 2;
  if (READS_FP && leads) tally[0] += own_energies[i];
  if (HAS_COULOMB && leads) tally[TALLY_COUNT] += self_energies[type_of(postypes[i])] * charges[i] * charges[i];
  if (launch.reports_overflow && !isfinite(tally[0] + tally[1] + tally[2] + tally[3]))
    raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FLOAT_OVERFLOW, 0);
  if (!HAS_SHUFFLES || launch.tallies_per_atom) {
    // All loads come before the first store, so that their latencies overlap.
    const bool stores = launch.tallies_per_atom && leads;
    const int64 row = stores ? host_index[i] : 0;
    accum own[TALLY_COUNT];
#pragma unroll
    for (int k = 0; k < TALLY_COUNT; ++k) own[k] = GATHERS && stores ? gather(three_body_tallies, scattered, k, i) : 0;
#pragma unroll
    for (int k = 0; k < TALLY_COUNT; ++k) {
      own[k] += lane_sum(tally[k] + (HAS_COULOMB && k == 0 ? tally[TALLY_COUNT] : 0), THREADS_PER_ATOM, scratch);
      if (stores) atom_tallies[row * TALLY_COUNT + k] = own[k];
    }
  }
  store_piece_sums(tally, TALLY_COUNT + HAS_COULOMB, piece, block_tallies, scratch);
#endif

  accum kinetic = 0;
  if (leads) {
    const accum3 force =
        add_scaled(launch.adds_to_forces ? forces[i] : make_accum3(0, 0, 0), 1 / LENGTH_UNIT, pair_force);
    if (launch.stores_forces) forces[i] = force;
    if (launch.reports_overflow && !isfinite(pair_force.x + pair_force.y + pair_force.z)) {
      raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FLOAT_OVERFLOW, 0);
    }
    if (step.final_integrate) {
      const Motion motion = {positions, velocities, xhold, host_index, groups, masses, own_ghosts};
      kinetic = advance_atom(i, type_of(postypes[i]), force, step, motion, next_postypes, status, launch.slot);
    }
    if (GATHERS) clear_sums(three_body_forces, scattered, 3, i);
    if (GATHERS && TALLIES && launch.tallies_per_atom) clear_sums(three_body_tallies, scattered, TALLY_COUNT, i);
  }
  if (SUMS_KINETIC_ENERGY) store_piece_sums(&kinetic, 1, piece, block_kinetic, scratch);
}
