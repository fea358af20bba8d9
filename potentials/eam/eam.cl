#include "kernels/forces/pair/cubic_table.h"
#include "potentials/eam/eam_parameters.cl"

typedef EamPairParameters PairParameters;

// E = sum of F(density) over atoms + sum of phi(r) over pairs. The fields are the slopes of F.
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const TablePlace place = table_place(pair.r_squared * inverse_r * p.steps_per_length, p.intervals);
  const Dual phi_times_r = look_up(pair.tables, p.pair_energy_times_r, place);
  const real at_center = look_up(pair.tables, p.density_at_center, place).slope;
  const real at_neighbor = VARYING_WORDS == 0 ? at_center : look_up(pair.tables, p.density_at_neighbor, place).slope;

  const real phi = phi_times_r.value * inverse_r;
  const real per_step = pair.center_fp * at_center + pair.neighbor_fp * at_neighbor + phi_times_r.slope * inverse_r;
  return pair_term_of(p.scale * phi, p.scale * (phi * inverse_r - per_step * p.steps_per_length) * inverse_r);
}
