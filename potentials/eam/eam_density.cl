// The embedding pass of the embedded-atom method, which sums each atom's density rho and finds F(rho); see eam.cl.
#include "kernels/forces/pair/cubic_table.h"
#include "potentials/eam/eam_parameters.cl"

typedef EamPairParameters PairParameters;
typedef EamTypeParameters TypeParameters;

// Returns, in place of an energy, the neighbor's electron density at the center.
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = pair.r_squared * reciprocal_root(pair.r_squared);
  return pair_term_of(look_up(pair.tables, p.density_at_center, table_place(r * p.steps_per_length, p.intervals)).value,
                      0);
}

// Returns the embedding energy F(rho), continued as a straight line above its table, and its slope fp.
DEVICE EmbeddingTerm embedding_term(const TypeParameters p, const accum density, GLOBAL const real4* tables) {
  EmbeddingTerm term = {0, 0, false};
  if (p.embedding < 0) return term;
  const Dual embedding = look_up(tables, p.embedding, table_place(density * p.steps_per_density, p.intervals));
  const real excess = fmax((real)density - p.largest_density, REAL(0.0));
  term.fp = embedding.slope * p.steps_per_density;
  term.energy = p.scale * (embedding.value + term.fp * excess);
  term.out_of_range = excess > 0;
  return term;
}
