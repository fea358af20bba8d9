// The energy and the force between two groups of atoms, for compute group/group.
#include "kernels/forces/group_records.h"
#include "kernels/forces/pair/pair_loop.h"
#include "kernels/neighbor/piece_sums.h"

// Loads an atom at rest, so that a dissipative formula leaves only its conservative part.
DEVICE PairEnd resting_end(const uint i, const PairInputs in) {
  PairEnd end = pair_end(i, in);
  end.traits.velocity = make_real3(0, 0, 0);
  return end;
}

// Sums the interaction of each owned atom of the first group with its neighbors in the second. `groups` and
// `molecules` are in the host's order, and the latter is null unless it matters.
KERNEL pair_groups(const PairLaunch launch, const GroupPair chosen, const PairParams uniform,
                   GLOBAL const PosType* postypes, GLOBAL const uint4* list, GLOBAL const int* counts,
                   GLOBAL const VaryingWords* parameters, GLOBAL const real4* tables, GLOBAL const real* charges,
                   GLOBAL const real4* extras, GLOBAL const VelocityTag* velocity_tags, GLOBAL const int* host_index,
                   GLOBAL const int* groups, GLOBAL const int* molecules, GLOBAL accum* block_sums,
                   GLOBAL Status* status, const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum sums[INTERACTION_COUNT] = {0, 0, 0, 0};
  const int i = thread_index() / THREADS_PER_ATOM;
  const bool active = i < launch.atoms && !is_halted(status, launch.slot) && block_is_in_piece(piece);
  const int own_groups = active ? groups[host_index[i]] : 0;
  if (own_groups & chosen.first) {
    const PairInputs in = {postypes, list, counts, parameters, tables, 0, status, charges, 0, extras, velocity_tags, 0};
    const PairEnd center = resting_end(i, in);
    const int own_molecule = molecules ? molecules[host_index[i]] : 0;
    GLOBAL const uint4* cursor = list + first_word_of_thread(thread_index(), launch.rows);
    for (int row = thread_index() % THREADS_PER_ATOM; row < words_for(counts[i]); row += THREADS_PER_ATOM) {
      const uint4 word = stream_word(cursor);
      cursor += LIST_TILE;
#ifdef LONG_FORMULA
#pragma unroll 1
#else
#pragma unroll
#endif
      for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
        const uint entry = k == 0 ? word.x : k == 1 ? word.y : k == 2 ? word.z : word.w;
        const int j = entry & ((1u << SPECIAL_SHIFT) - 1), other = host_index[j], other_groups = groups[other];
        const bool is_chosen =
            (other_groups & chosen.second) != 0 &&
            (!molecules || (molecules[other] == own_molecule) == (chosen.molecules == WITHIN_MOLECULES));
        const PairResult pair = pair_between(center, resting_end(j, in), is_chosen && j != i,
                                             HAS_SPECIAL_WEIGHTS ? entry >> SPECIAL_SHIFT : 0, uniform, in, launch);
        // Such a pair is met from both its ends, and its two forces cancel.
        const bool is_mutual = (own_groups & chosen.second) != 0 && (other_groups & chosen.first) != 0;
        const real energy = pair.energy + pair.coulomb_energy;
        sums[0] += is_mutual ? energy / 2 : energy;
        if (!is_mutual) sums[1] += pair.force.x, sums[2] += pair.force.y, sums[3] += pair.force.z;
      }
    }
  }
#pragma unroll
  for (int k = 1; k < INTERACTION_COUNT; ++k) sums[k] *= 1 / LENGTH_UNIT;
  store_piece_sums(sums, INTERACTION_COUNT, piece, block_sums, scratch);
}
