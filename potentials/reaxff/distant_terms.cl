// The terms that need the long list, apart from the pair loop's: hydrogen bonds, and with HAS_SOFTNESS the kinetic
// energy of ACKS2. The threads are the list's. Each atom's share of a tally is the one that LAMMPS gives it.
#include "kernels/atoms/postype.h"
#include "kernels/neighbor/list_layout.h"
#include "potentials/qeq/softness.cl"
#include "potentials/reaxff/hydrogen_bond.cl"

// Holds a thread's part of an atom's list, and what it reads of the neighbors. `ids` is in the host's order.
typedef struct {
  GLOBAL const uint4* words;
  int count;
  GLOBAL const PosType* postypes;
  GLOBAL const int *elements, *host_index, *ids;
} Neighbors;

DEVICE real3 reach_to(const Neighbors around, const int i, const int other) {
  return real3_times(LENGTH_UNIT, separation(around.postypes[other], around.postypes[i]));
}

// Takes the hydrogen bonds that the hydrogen i has through its bond at `place`, and returns their energy.
DEVICE real take_hydrogen_bonds(Ledger* ledger, const Network net, const ReaxLaunch launch, const ReaxGeneral g,
                                const Neighbors around, const int i, const int element, const int place) {
  const Bond donor = net.bonds[place];
  const int donor_id = net.sites[row_of(launch, partner_of(donor))].id;
  GLOBAL const ReaxHydrogenBond* by_acceptor = (GLOBAL const ReaxHydrogenBond*)(net.tables + launch.hydrogen_bonds_at) +
                                               (element_of(donor) * launch.elements + element) * launch.elements;
  real3 on_donor = {0, 0, 0}, on_acceptors = {0, 0, 0};
  real by_order = 0;
  Tally sum = tally_of(0);
  for (int n = 0; n < around.count; ++n) {
    const uint4 word = around.words[n * LIST_TILE];
    uint near = 0;
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const int other = atom_of_entry(entry_in(word, k));
      const real3 reach = reach_to(around, i, other);
      near |= (uint)((real3_dot(reach, reach) <= g.hydrogen_bond_cutoff * g.hydrogen_bond_cutoff) &
                     (by_acceptor[around.elements[type_of(around.postypes[other])]].r0 > 0))
              << k;
    }
    for (; near != 0; near &= near - 1) {
      const int acceptor = atom_of_entry(entry_in(word, first_of(near)));
      // LAMMPS leaves out all images of the donor.
      if (around.ids[around.host_index[acceptor]] == donor_id) continue;
      const real3 reach = reach_to(around, i, acceptor);
      const HydrogenBond term =
          hydrogen_bond(by_acceptor[around.elements[type_of(around.postypes[acceptor])]], donor, reach);
      pull(ledger, acceptor, term.by_acceptor);
      on_donor = real3_plus(on_donor, 1, term.by_donor), on_acceptors = real3_plus(on_acceptors, 1, term.by_acceptor);
      by_order += term.by_order;
      Tally tally = tally_of(term.energy);
      add_virial(&tally, 1, arm_of(donor), term.by_donor);
      add_virial(&tally, 1, reach, term.by_acceptor);
      add_tally(&sum, 1, tally);
      hand_out(ledger, acceptor, 1 / REAL(3.0), tally);
    }
  }
  pull(ledger, partner_of(donor), on_donor);
  pull(ledger, i, real3_times(-1, real3_plus(on_donor, 1, on_acceptors)));
  add_bond_slope(ledger, net, launch, BY_ORDER, place, by_order);
  add_tally(&ledger->total, 1, sum);
#pragma unroll 1
  for (int end = 0; end < 2; ++end) hand_out(ledger, end ? i : partner_of(donor), 1 / REAL(3.0), sum);
  return sum.energy;
}

// Takes half of E = -X(r) (u_i - u_j)^2 / 2 for each of atom i's pairs, and returns the sum. LAMMPS's eV is 23.02
// kcal/mol here. `potentials` has each u, in the host's order.
DEVICE real take_kinetic_energy(Ledger* ledger, const Network net, const ReaxLaunch launch, const ReaxGeneral g,
                                const Neighbors around, const int i, const int element,
                                GLOBAL const accum* potentials) {
  const accum own_potential = potentials[(int64)around.host_index[i] * launch.potential_stride];
  real3 gradient = {0, 0, 0};
  Tally sum = tally_of(0);
  for (int n = 0; n < around.count; ++n) {
    const uint4 word = around.words[n * LIST_TILE];
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const int j = atom_of_entry(entry_in(word, k));
      const real3 reach = reach_to(around, i, j);
      const real range = (element_at(net.tables, element)->softness_range +
                          element_at(net.tables, around.elements[type_of(around.postypes[j])])->softness_range) /
                         2;
      const real r = sqrt(real3_dot(reach, reach));
      if (j == i || !(r < fmin(range, g.cutoff))) continue;
      const real gap = own_potential - potentials[(int64)around.host_index[j] * launch.potential_stride];
      const real scale = -REAL(23.02) / 2 * gap * gap;
      const Dual coupling = coupling_at(r, range, g.softness);
      const real3 by_reach = real3_times(scale * coupling.slope / r, reach);
      gradient = real3_plus(gradient, -1, by_reach);
      sum.energy += scale * coupling.value / 2;
      add_virial(&sum, REAL(0.5), reach, by_reach);
    }
  }
  pull(ledger, i, gradient);
  add_tally(&ledger->total, 1, sum);
  hand_out(ledger, i, 1, sum);
  return sum.energy;
}

KERNEL distant_terms(const ReaxLaunch launch, const ReaxGeneral g, const ScatterFormat format,
                     GLOBAL const real* tables, GLOBAL const Site* sites, GLOBAL const Bond* bonds,
                     GLOBAL const int* strong, GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes,
                     GLOBAL const int2* periodic_ghosts, GLOBAL int64* forces, GLOBAL int64* atom_tallies,
                     GLOBAL accum* block_sums, GLOBAL Status* status, GLOBAL const uint4* list,
                     GLOBAL const int* counts, GLOBAL const PosType* postypes, GLOBAL const int* elements,
                     GLOBAL const int* host_index, GLOBAL const int* ids, GLOBAL const accum* potentials) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int i = thread_index() / THREADS_PER_ATOM, lane = thread_index() % THREADS_PER_ATOM;
  const Network net = {tables, sites, bonds, strong, bond_slopes, site_slopes};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, tally_of(0), true};
  accum sums[TOTAL_COUNT] = {0};
  if (i < launch.owned && !is_halted(status, launch.slot) && sites[i].element != NO_REAX_ELEMENT) {
    const int element = sites[i].element;
    const Neighbors around = {list + first_word_of_thread(thread_index(), launch.rows),
                              (words_for(counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM,
                              postypes,
                              elements,
                              host_index,
                              ids};
    const int count = element_at(tables, element)->hydrogen_bond_part == AS_HYDROGEN ? sites[i].count : 0;
    // The search for the next donor is a loop of its own, so that the threads of a warp take their lists together.
    for (int slot = 0;; ++slot) {
      for (; slot < count; ++slot) {
        const Bond bond = bonds[place_of(launch, i, slot)];
        if (bond.order >= LEAST_DONOR_ORDER && element_at(tables, element_of(bond))->hydrogen_bond_part == AS_ACCEPTOR)
          break;
      }
      if (slot >= count) break;
      sums[0] += take_hydrogen_bonds(&ledger, net, launch, g, around, i, element, place_of(launch, i, slot));
    }
    if (HAS_SOFTNESS) sums[TALLY_COUNT] = take_kinetic_energy(&ledger, net, launch, g, around, i, element, potentials);
  }
  close_ledger(&ledger, sums, TOTAL_COUNT, fault_source(status, launch.slot, i, -1), block_sums, scratch);
}
