// The embedding pass, which comes first in a potential such as EAM. The pair terms' energies are summed
// into a density rho, and the potential turns that into the atom's energy F(rho) and fp = F'(rho) with
//   EmbeddingTerm embedding_term(const TypeParameters p, const accum density, GLOBAL const real4* tables)
#include "kernels/atoms/own_ghosts.h"
#include "kernels/forces/pair/pair_loop.h"

// Stores each owned atom's density, embedding energy and fp. If a density lies beyond the table, the scalar at
// `excess_offset` gets the turn plus 1, unless that offset is 0. With WRITES_PRUNED_LIST it also
// fills `pruned_list` and `pruned_counts`.
KERNEL pair_embedding(const PairLaunch launch, const PairParams uniform, GLOBAL const PosType* postypes,
                      GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL const VaryingWords* parameters,
                      GLOBAL const TypeParameters* type_parameters, GLOBAL const real4* tables, GLOBAL real* fp,
                      GLOBAL real* own_energies, GLOBAL real* densities, GLOBAL const OwnGhosts* own_ghosts,
                      GLOBAL uint4* pruned_list, GLOBAL int* pruned_counts, const int excess_offset,
                      GLOBAL Status* status, const int part, GLOBAL const int* borders, const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM;
  const bool active =
      i < launch.atoms && !is_halted(status, launch.slot) && is_in_part(i, part, borders) && block_is_in_piece(piece);
  const PairInputs inputs = {postypes, list, counts, parameters, tables, 0, 0, 0, 0, 0, 0, 0};
  Pruner pruner = start_pruning(pruned_list, launch.rows);
  const accum share = sum_over_neighbors(i, active, uniform, inputs, launch, &pruner).tally[0];
  if (WRITES_PRUNED_LIST && active) finish_pruning(&pruner, i, pruned_counts);
  const accum density = lane_sum(share, THREADS_PER_ATOM, scratch);
  if (active && thread_index() % THREADS_PER_ATOM == 0) {
    const OwnGhosts ghosts = own_ghosts_of(i, own_ghosts);
    const EmbeddingTerm term = embedding_term(type_parameters[type_of(postypes[i])], density, tables);
    fp[i] = term.fp;
    FOR_EACH_OWN_GHOST(k, ghosts) fp[index_of_ghost(ghosts.ghosts[k])] = term.fp;
    own_energies[i] = term.energy;
    densities[i] = density;
    if (excess_offset && term.out_of_range) *SCALARS_AT(uint, status, excess_offset) = status->turns[launch.slot] + 1;
  }
}
