// The embedding pass, which comes first in a potential such as EAM. The pair terms' energies are summed
// into a density rho, and the potential turns that into the atom's energy F(rho) and fp = F'(rho) with
//   EmbeddingTerm embedding_term(const TypeParameters p, const accum density, GLOBAL const real4* tables)
#include "kernels/forces/pair/pair_loop.h"

// Stores each owned atom's density, embedding energy and fp. `out_of_range`, unless it is null, is set if a density
// lies beyond the table.
KERNEL pair_embedding(const PairLaunch launch, const int step_in_batch, const PairParams uniform,
                      GLOBAL const PosType* postypes, GLOBAL const uint4* list, GLOBAL const int* counts,
                      GLOBAL const VaryingWords* parameters, GLOBAL const TypeParameters* type_parameters,
                      GLOBAL const real4* tables, GLOBAL real* fp, GLOBAL real* own_energies, GLOBAL real* densities,
                      GLOBAL int* out_of_range, GLOBAL const int* rebuild_flags, const int part,
                      GLOBAL const int* borders, const int piece) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int i = thread_index() / THREADS_PER_ATOM;
  const bool active = i < launch.atoms && !(rebuild_flags && rebuild_flags[step_in_batch]) &&
                      is_in_part(i, part, borders) && block_is_in_piece(piece);
  const PairInputs inputs = {postypes, list, counts, parameters, tables, 0, 0, 0, 0, 0, 0};
  const accum density =
      lane_sum(sum_over_neighbors(i, active, uniform, inputs, launch).tally[0], THREADS_PER_ATOM, scratch);
  if (active && thread_index() % THREADS_PER_ATOM == 0) {
    const EmbeddingTerm term = embedding_term(type_parameters[type_of(postypes[i])], density, tables);
    fp[i] = term.fp;
    own_energies[i] = term.energy;
    densities[i] = density;
    if (out_of_range && term.out_of_range) *out_of_range = 1;
  }
}
