// The force pass of the embedded-atom method, for pair_style eam, eam/alloy, eam/fs and eam/he:
//   E = sum over atoms i of F(rho_i) + sum over pairs of phi(r), with rho_i = sum over neighbors j of rho_ji(r)
// F, rho and r phi are cubic splines. F and phi are energies, and rho has the potential file's own unit. The embedding
// pass of eam_density.cl comes first, and leaves fp = F'(rho) on each atom.
// Daw, Baskes, Phys Rev Lett, 50, 1285 (1983), and Phys Rev B, 29, 6443 (1984).
// For eam/fs: Finnis, Sinclair, Philosophical Magazine A, 50, 45 (1984).
// For eam/he: Zhou, Bartelt, Sills, Phys Rev B, 103, 014108 (2021).
#include "kernels/forces/pair/cubic_table.h"
#include "potentials/eam/eam_parameters.cl"

typedef EamPairParameters PairParameters;

// Returns phi, and the force of both phi and the two atoms' embedding energies.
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
