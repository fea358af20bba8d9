// The moment pass, which comes first in an angular-dependent embedding potential; see moments.h. The potential defines
//   RadialWeights radial_weights(const PairParameters p, const real r_squared, GLOBAL const real4* tables)
//   EmbeddingTerm embedding_term(const TypeParameters p, const accum density, GLOBAL const real4* tables)
//   real distortion_energy(const Moments moments), the energy of an atom's dipole and quadrupole
#include "kernels/atoms/own_ghosts.h"
#include "kernels/core/lanes.h"
#include "kernels/forces/pair/moments.h"
#include "kernels/forces/pair/pair_parameters.h"
#include "kernels/neighbor/list_pruned.h"

// Adds one neighbor's dipole and quadrupole. The trace is taken out at once, since its sum would swamp the rest.
DEVICE void add_moments(Moments* sums, const RadialWeights weights, const real3 d, const real r_squared) {
  const real3 weighted = real3_times(weights.quadrupole, d);
  const real third = weights.quadrupole * r_squared * (1 / REAL(3.0));
  Quadrupole* q = &sums->quadrupole;
  sums->dipole = real3_plus(sums->dipole, weights.dipole, d);
  q->xx += weighted.x * d.x - third, q->yy += weighted.y * d.y - third;
  q->xy += weighted.x * d.y, q->xz += weighted.x * d.z, q->yz += weighted.y * d.z;
}

// Stores each owned atom's moments, and its energy from those. With WRITES_PRUNED_LIST it also fills
// `pruned_list` and `pruned_counts`.
KERNEL pair_moments(const PairLaunch launch, const PairParams uniform, GLOBAL const PosType* postypes,
                    GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL const VaryingWords* parameters,
                    GLOBAL const TypeParameters* type_parameters, GLOBAL const real4* tables, GLOBAL Moments* moments,
                    GLOBAL real* own_energies, GLOBAL const OwnGhosts* own_ghosts, GLOBAL uint4* pruned_list,
                    GLOBAL int* pruned_counts, GLOBAL const Status* status, const int part, GLOBAL const int* borders,
                    const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM, lane = thread_index() % THREADS_PER_ATOM;
  const bool active =
      i < launch.atoms && !is_halted(status, launch.slot) && is_in_part(i, part, borders) && block_is_in_piece(piece);
  accum density = 0;
  Moments sums = {{0, 0, 0}, 0, {0, 0, 0, 0, 0}, {0, 0, 0}};
  if (active) {
    const PosType center = postypes[i];
    GLOBAL const VaryingWords* own_row = parameters + type_of(center) * launch.types;
    GLOBAL const uint4* cursor = list + first_word_of_thread(thread_index(), launch.rows);
    Pruner pruner = start_pruning(pruned_list, launch.rows);
    int words_left = (words_for(counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM;
    uint4 next = pruner.pending;
    if (words_left > 0) next = stream_word(cursor);
    while (words_left > 0) {
      const uint4 word = next;
      cursor += LIST_TILE;
      if (--words_left > 0) next = stream_word(cursor);
      real of_word = 0;
      uint near = 0;
#pragma unroll
      for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
        const int j = atom_of_entry(entry_in(word, k));
        const PosType neighbor = postypes[j];
        const PairParameters p = params_of(uniform, own_row + type_of(neighbor)).main;
        const real3 d = separation(center, neighbor);
        const real r_squared = squared_distance(d);
        const bool is_near = r_squared < p.cutoff_squared && j != i;
        near |= (uint)is_near << k;
        // Idle lanes all read the same table entry, and there is no branch that would keep the loads apart.
        const RadialWeights found = radial_weights(p, is_near ? r_squared : p.cutoff_squared, tables);
        const real share = is_near ? 1 : 0;
        const RadialWeights weights = {share * found.density, share * found.dipole, share * found.quadrupole};
        of_word += weights.density;
        add_moments(&sums, weights, d, r_squared);
      }
      density += of_word;
      if (WRITES_PRUNED_LIST) keep_near(&pruner, word, near);
    }
    if (WRITES_PRUNED_LIST) finish_pruning(&pruner, i, pruned_counts);
  }

#define ADD_UP_LANES(sum) sum = lane_sum(sum, THREADS_PER_ATOM, scratch)
  ADD_UP_LANES(density), ADD_UP_LANES(sums.dipole.x), ADD_UP_LANES(sums.dipole.y), ADD_UP_LANES(sums.dipole.z);
  ADD_UP_LANES(sums.quadrupole.xx), ADD_UP_LANES(sums.quadrupole.yy), ADD_UP_LANES(sums.quadrupole.xy);
  ADD_UP_LANES(sums.quadrupole.xz), ADD_UP_LANES(sums.quadrupole.yz);
  if (active && lane == 0) {
    const OwnGhosts ghosts = own_ghosts_of(i, own_ghosts);
    const EmbeddingTerm term = embedding_term(type_parameters[type_of(postypes[i])], density, tables);
    sums.fp = term.fp;
    moments[i] = sums;
    FOR_EACH_OWN_GHOST(k, ghosts) moments[index_of_ghost(ghosts.ghosts[k])] = sums;
    own_energies[i] = term.energy + distortion_energy(sums);
  }
}
