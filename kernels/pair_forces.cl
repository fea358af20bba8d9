// Pair forces, with energy and virial if TALLIES is set, and the integration that follows them.
#include "kernels/pair_loop.h"
#include "kernels/piece_sums.h"
#include "kernels/scatter.h"
#include "kernels/verlet.h"

// `own_energies` is what a field pass adds to each atom, `self_energies` is for a unit charge of each type, and
// `bond_*` is what a many-body loop has scattered. `atom_tallies` is in the host's order.
KERNEL pair_forces(const PairLaunch launch, const VerletStep step, const PairRecord uniform, GLOBAL const Site* sites,
                   GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL const VaryingWords* parameters,
                   GLOBAL const real4* tables, GLOBAL const real* field, GLOBAL const real* own_energies,
                   GLOBAL const real* charges, GLOBAL const Site* charge_sites, GLOBAL const real* self_energies,
                   GLOBAL Vector* forces, GLOBAL accum* block_tallies, GLOBAL accum* atom_tallies,
                   GLOBAL Point* positions, GLOBAL Vector* velocities, GLOBAL const Point* anchors,
                   GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL const accum* masses,
                   GLOBAL Site* next_sites, GLOBAL int* halts, GLOBAL FaultLog* faults, const ScatterFormat scattered,
                   GLOBAL int64* bond_forces, GLOBAL int64* bond_tallies, GLOBAL const real4* states,
                   GLOBAL const Movement* movements, GLOBAL Vector* by_products, const int part,
                   GLOBAL const int* borders, const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM;
  const bool active =
      !is_halted(step.slot, halts) && i < launch.atoms && is_in_part(i, part, borders) && block_is_in_piece(piece);
  const bool leads = active && thread_index() % THREADS_PER_ATOM == 0;
  const PairInputs inputs = {sites,  list,    counts,       parameters, tables,   field,
                             faults, charges, charge_sites, states,     movements};
  Vector gathered = vector(0, 0, 0);
  if (GATHERS && leads) {
    gathered = vector(gather(bond_forces, scattered, 0, i), gather(bond_forces, scattered, 1, i),
                      gather(bond_forces, scattered, 2, i));
  }
  PairSums sums = sum_over_neighbors(i, active, uniform, inputs, launch);
  Vector pull = lane_sum_vector(sums.force, THREADS_PER_ATOM, scratch);
  if (GATHERS) pull = add_scaled(pull, 1, gathered);
#if HAS_BY_PRODUCTS
  const Vector by_product = lane_sum_vector(sums.by_product, THREADS_PER_ATOM, scratch);
  if (leads) by_products[i] = add_scaled(launch.adds_to_by_products ? by_products[i] : vector(0, 0, 0), 1, by_product);
#endif

#if TALLIES
#pragma unroll
  for (int k = 0; k < TALLY_COUNT + HAS_COULOMB; ++k) {
    const accum of_whole_pairs = lane_sum(sums.tally[k], THREADS_PER_ATOM, scratch);
    sums.tally[k] = leads ? of_whole_pairs / 2 : 0;
  }
  if (READS_FIELD && leads) sums.tally[0] += own_energies[i];
  if (HAS_COULOMB && leads) sums.tally[TALLY_COUNT] += self_energies[type_of(sites[i])] * charges[i] * charges[i];
  if (launch.tallies_per_atom && leads) {
#pragma unroll
    for (int k = 0; k < TALLY_COUNT; ++k) {
      atom_tallies[(int64)host_index[i] * TALLY_COUNT + k] = sums.tally[k] +
                                                             (HAS_COULOMB && k == 0 ? sums.tally[TALLY_COUNT] : 0) +
                                                             (GATHERS ? gather(bond_tallies, scattered, k, i) : 0);
    }
  }
  store_piece_sums(sums.tally, TALLY_COUNT + HAS_COULOMB, piece, block_tallies, scratch);
#endif

  if (leads) {
    const Vector force = add_scaled(launch.adds_to_forces ? forces[i] : vector(0, 0, 0), 1 / LENGTH_UNIT, pull);
    if (launch.stores_forces) forces[i] = force;
    const accum tallied = TALLIES ? sums.tally[0] + sums.tally[1] + sums.tally[2] + sums.tally[3] : 0;
    if (launch.reports_overflow && !isfinite(pull.x + pull.y + pull.z + tallied)) {
      raise_fault(fault_source(faults, launch.step, i, -1), FAULT_FLOAT_OVERFLOW, 0);
    }
    if (step.closes) {
      const Motion motion = {positions, velocities, anchors, host_index, groups, masses};
      advance_atom(i, type_of(sites[i]), force, step, motion, next_sites, halts, faults);
    }
    if (GATHERS) clear_sums(bond_forces, scattered, 3, i);
    if (GATHERS && TALLIES && launch.tallies_per_atom) clear_sums(bond_tallies, scattered, TALLY_COUNT, i);
  }
}
