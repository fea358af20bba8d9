// The embedding pass of the embedded-atom method, which sums each atom's density rho and finds F(rho); see eam.cl.
#include "potentials/eam/eam_embedding.cl"

typedef EamPairParameters PairParameters;

// Returns, in place of an energy, the neighbor's electron density at the center.
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = pair.r_squared * reciprocal_root(pair.r_squared);
  return pair_term_of(look_up(pair.tables, p.density_at_center, table_place(r * p.steps_per_length, p.intervals)).value,
                      0);
}
