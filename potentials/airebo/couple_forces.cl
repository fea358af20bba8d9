// The terms that have a bond order in them: each bond with the torsions around it, and for each close pair
//   E = C_ij S(t_r) S(t_b(b*_ij)) V
#include "kernels/core/block_pool.h"
#include "potentials/airebo/connectivity.cl"
#include "potentials/airebo/rebo.cl"

// Returns the bond with which an atom's job of this rank is concerned.
DEVICE Bond own_bond(const Network net, const int atom, int rank) {
  uint left = net.sites[atom].own_bonds;
  for (; rank > 0; --rank) left &= left - 1;
  return bond_at(net, atom, first_of(left));
}

// Returns a close pair in the form of a bond, but without its weight and its element.
DEVICE Bond close_pair(GLOBAL const PosType* postypes, const int i, const int j) {
  const real3 arm = separation(postypes[j], postypes[i]);
  const real r_squared = squared_distance(arm), inverse = reciprocal_root(r_squared);
  Bond pair;
  pair.direction = real3_times(inverse, arm), pair.length = root(r_squared, 0, inverse);
  pair.weight = make_dual(0, 0), pair.partner = j;
  return pair;
}

// Returns the term of a close pair of this bond order, as if its C_ij were 1.
DEVICE CoupleTerm close_term(const Network net, const bool is_morse, const int elements, const real r,
                             const real order) {
  const Dual unbonded = cubic_switch(net.p->pairs[elements].bond_order, order);
  const Dual radial = close_part(net.p->wells[elements], is_morse, r * r);
  const CoupleTerm term = {unbonded.value * radial.value, unbonded.value * radial.slope * r,
                           unbonded.slope * radial.value};
  return term;
}

// Scatters the forces of the bonds that fall to the owned atoms. The blocks after the first launch.bond_blocks take the
// close pairs that follow_paths has listed. Of `bond_tallies`, the first column has the energy of the bonds and the
// last that of the torsions. `close_tallies` has its energy in the last.
KERNEL couple_forces(const AireboLaunch launch, const ScatterFormat format, GLOBAL const AireboParameters* p,
                     GLOBAL const real4* knots, GLOBAL const PosType* postypes, GLOBAL const Site* sites,
                     GLOBAL const Bond* bonds, GLOBAL const uint4* partners, GLOBAL const uint64* places,
                     GLOBAL const uint* close_pairs, GLOBAL const int* close_counts, GLOBAL const int2* periodic_ghosts,
                     GLOBAL int64* forces, GLOBAL int64* atom_tallies, GLOBAL accum* bond_tallies,
                     GLOBAL accum* close_tallies, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY Pool pool;
  if (may_leave(status, launch.slot)) return;
  const bool takes_bonds = block_index() < launch.bond_blocks;
  const int block = block_index() - (takes_bonds ? 0 : launch.bond_blocks);
  const int lanes = takes_bonds ? launch.bond_lanes : launch.pair_lanes;
  const int thread = block * BLOCK_SIZE + local_index(), own_atom = thread / lanes;
  int brought = 0, element = CARBON;
  if (own_atom < launch.owned && !is_halted(status, launch.slot)) {
    brought = !takes_bonds ? close_counts[thread] : thread % lanes == 0 ? (int)popcount(sites[own_atom].own_bonds) : 0;
    element = sites[own_atom].element;
  }
  const int jobs = fill_pool(&pool, brought, element != CARBON);

  const Network net = {p, knots, sites, bonds, launch.packed};
  const Links links = {partners, places};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, {0, 0, 0, 0, 0, 0, 0}, true};
  accum bond_energy = 0;
  for (int index = local_index(); index < jobs; index += BLOCK_SIZE) {
    const Job job = job_in(&pool, index);
    const int source = block * BLOCK_SIZE + job.thread, i = source / lanes;
    const uint entry = takes_bonds ? 0 : close_pairs[(int64)job.rank * launch.pair_threads + source];
    const Bond bond = takes_bonds ? own_bond(net, i, job.rank) : close_pair(postypes, i, atom_of_entry(entry));
    const int j = partner_of(bond), elements = sites[i].element + sites[j].element;
    Path path = {1, bond.weight.value, -1, -1, -1, -1, -1};
    if (entry & HALF_CONNECTED) path = best_path(net, links, i, j);
    const Couple couple = {i,
                           j,
                           bond.direction,
                           bond.length.value,
                           path.direct_weight,
                           takes_bonds,
                           takes_bonds ? bond.length.value : p->pairs[elements].weight.start};
    const BondOrder order = bond_order_of(net, couple);

    CoupleTerm term;
    if (takes_bonds) {
      term = bond_term(&bond_energy, p->bonds + elements, bond, order.value);
    } else {
      term = close_term(net, launch.is_morse, elements, couple.length, order.value);
      exert_path(&ledger, net, i, j, path, term.energy);
      term.energy *= path.gap, term.by_length *= path.gap, term.by_order *= path.gap;
      ledger.total.energy += term.energy;
    }
    const bool has_torsions = launch.has_torsion && elements == CARBON + CARBON;
    exert_couple(&ledger, net, couple, order, term, has_torsions ? bond.weight : make_dual(0, 0));
  }
  close_ledger(&ledger, bond_energy, fault_source(status, launch.slot, min(own_atom, launch.owned - 1), -1),
               (takes_bonds ? bond_tallies : close_tallies) + block,
               takes_bonds ? launch.bond_blocks : block_count() - launch.bond_blocks, scratch);
}
