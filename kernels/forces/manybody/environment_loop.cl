// The loop of potentials that need an atom's whole environment. The potential's formula comes before this file.
//
// A center's threads sort its neighbors by distance in local memory, and the formula scatters its forces on them. No
// center needs another's results, so there is one pass, and nothing but forces goes between ranks.
#include "kernels/core/faults.h"
#include "kernels/forces/manybody/environment.h"
#include "kernels/neighbor/list_layout.h"

// A neighbor's key is the leading bits of its squared distance as a float, and then its place in the list. No two keys
// are equal, so the ranks do not depend on the order in which threads find the neighbors.
DEVICE int key_of(const real r_squared, const int place) { return (as_int((float)r_squared) & -MOST_BONDS) | place; }
DEVICE int place_in_key(const int key) { return key & (MOST_BONDS - 1); }

// Appends the keys of the atoms in one word of center i's list that are within reach on this step. `reach_squared` is
// the row of the center's element.
DEVICE void append_keys(LOCAL int* keys, LOCAL int* count, const int i, const uint4 word, const int row,
                        GLOBAL const real* reach_squared, const Environment around) {
  int found[ENTRIES_PER_WORD], near = 0;
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const int atom = atom_of_entry(entry_in(word, k));
    const Neighbor listed = neighbor_from(around.postypes[atom], around);
    found[k] = key_of(listed.separation.w, row * ENTRIES_PER_WORD + k);
    near |= (int)(listed.separation.w < reach_squared[listed.element] && atom != i) << k;
  }
  int end = atomic_add(count, popcount(near));
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    if (near >> k & 1) keys[end++] = found[k];
  }
}

DEVICE void store_near_neighbor(const Environment around, const int rank, const Neighbor neighbor) {
  around.separations[rank] = neighbor.separation;
  if (!ONE_ELEMENT) around.elements[rank] = neighbor.element;
}

// Puts this thread's share of the neighbors into their places. A rank is the number of smaller keys.
DEVICE void rank_neighbors(const Environment around, LOCAL const int* keys, GLOBAL const uint4* words) {
  for (int n = around.lane; n < around.count; n += CENTER_THREADS) {
    const int key = keys[n], place = place_in_key(key);
    const int atom =
        atom_of_entry(((GLOBAL const uint*)(words + place / ENTRIES_PER_WORD * LIST_TILE))[place % ENTRIES_PER_WORD]);
    const PosType postype = around.postypes[atom];
    int rank = 0;
    for (int other = 0; other < around.count; ++other) rank += keys[other] < key;
    around.atoms[rank] = atom;
    if (rank < NEAREST_NEIGHBORS) store_near_neighbor(around, rank, neighbor_from(postype, around));
  }
  const Neighbor none = {{0, 0, 0, 0}, 0};
  for (int rank = around.count + around.lane; rank < NEAREST_NEIGHBORS; rank += CENTER_THREADS)
    store_near_neighbor(around, rank, none);
}

// Takes the arguments of many_body_forces, but leaves no partners to the pair loop, and so has no use for its list.
KERNEL environment_forces(const ManyBodyLaunch launch, const ScatterFormat format, GLOBAL const PosType* postypes,
                          GLOBAL const int2* periodic_ghosts, GLOBAL const uint4* list, GLOBAL const int* counts,
                          GLOBAL const int* element_of_type, GLOBAL const real* reach_squared,
                          GLOBAL const EnvironmentParameters* parameters, GLOBAL int64* forces,
                          GLOBAL int64* atom_tallies, GLOBAL accum* block_tallies, GLOBAL Status* status,
                          GLOBAL uint4* unused_list, GLOBAL int* pair_counts, const int part, GLOBAL const int* borders,
                          const int piece) {
  // The padding puts the rows of neighboring centers into different banks; threads_per_environment counts it too.
  LOCAL_ARRAY int keys[CENTERS_PER_BLOCK][MOST_BONDS + 4], atoms[CENTERS_PER_BLOCK][MOST_BONDS];
  LOCAL_ARRAY real4 separations[CENTERS_PER_BLOCK][NEAREST_NEIGHBORS + 1];
  LOCAL_ARRAY int elements[CENTERS_PER_BLOCK][ONE_ELEMENT ? 1 : NEAREST_NEIGHBORS + 4], found[CENTERS_PER_BLOCK];
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int i = thread_index() / CENTER_THREADS, lane = thread_index() % CENTER_THREADS;
  const int own = local_index() / CENTER_THREADS;
  const bool in_piece = is_in_piece(block_index() * CENTERS_PER_BLOCK, piece);
  const bool active = in_piece && i < launch.atoms && !is_halted(status, launch.slot) && is_in_part(i, part, borders);
  const PosType postype = postypes[i < launch.atoms ? i : 0];
  const int element = ONE_ELEMENT ? 0 : element_of_type[type_of(postype)], rows = active ? words_for(counts[i]) : 0;
  GLOBAL const uint4* words = list + first_word_of_thread(i, launch.rows);
  CenterSums sums = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0, 0}, true};
  Environment around = {element,
                        lane,
                        0,
                        postype,
                        postypes,
                        element_of_type,
                        atoms[own],
                        separations[own],
                        elements[own],
                        scratch,
                        {format, periodic_ghosts, forces, atom_tallies},
                        &sums};

  if (lane == 0) found[own] = 0;
  block_barrier();
  for (int row = lane; row < rows; row += CENTER_THREADS)
    append_keys(keys[own], found + own, i, words[row * LIST_TILE], row, reach_squared + element * launch.elements,
                around);
  block_barrier();
  around.count = found[own];
  rank_neighbors(around, keys[own], words);
  block_barrier();

  sums.totals[0] = sums.tally[0] = environment_term(around, parameters);
  sum_over_center(around, sums.force, 3);
  if (active) {
    if (lane == 0) pair_counts[i] = 0, scatter_row(around, forces, i, sums.force, 3);
    if (wants_atom_tallies(around)) scatter_row(around, atom_tallies, i, sums.tally, TALLY_COUNT);
    if (!sums.fits) raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FORCE_TOO_LARGE, 0);
  }
#if TALLIES
  accum totals[TALLY_COUNT];
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) totals[k] = sums.totals[k];
  REDUCE_BLOCK(totals, TALLY_COUNT, 0, in_piece, block_tallies + block_index(), block_count(), scratch);
#endif
}
