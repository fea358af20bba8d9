// The force pass of pair_style adp, which adds the energies of dipole and quadrupole distortions to EAM's:
//   E = sum over pairs of phi(r) + sum over atoms of F(rho) + (mu . mu + lambda : lambda) / 2 - trace(lambda)^2 / 6
//   mu = sum over neighbors of u(r) d,  lambda = sum over neighbors of w(r) d d,  with the separation d
// The last two terms of E make Lambda : Lambda / 2, where Lambda is lambda without its trace. F and phi are energies, u
// is the root of an energy over a length, and w that root over an area. The pass of adp_moments.cl comes first.
// Mishin, Mehl, Papaconstantopoulos, Acta Mater, 53, 4029 (2005).
#include "kernels/forces/pair/moments.h"
#include "potentials/adp/adp_parameters.cl"

#define OF_MOMENTS
#define HAS_SIDE_FORCE 1
typedef AdpPairParameters PairParameters;

// Returns phi, and the force of all terms. With m = mu_i - mu_j and S = Lambda_i + Lambda_j, E's gradient by d is
//   u m + 2 w S d + (phi' + F'_i rho'_j + F'_j rho'_i + u' m . d + w' d . S d) d / r
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair, const Moments center, const Moments neighbor) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const GradedPlace at = graded_place(p.grid, pair.r_squared * inverse_r, pair.tables);
  const Dual phi_times_r = look_up(pair.tables, p.pair_energy_times_r, at.place);
  const Dual u = look_up(pair.tables, p.dipole, at.place), w = look_up(pair.tables, p.quadrupole, at.place);
  const real at_center = look_up(pair.tables, p.density_at_center, at.place).slope;
  const real at_neighbor = VARYING_WORDS == 0 ? at_center : look_up(pair.tables, p.density_at_neighbor, at.place).slope;

  const Quadrupole a = center.quadrupole, b = neighbor.quadrupole;
  const Quadrupole S = {a.xx + b.xx, a.yy + b.yy, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
  const real3 d = pair.separation, m = real3_plus(center.dipole, -1, neighbor.dipole), S_d = quadrupole_times(S, d);
  const real phi = phi_times_r.value * inverse_r;
  const real per_step = phi_times_r.slope * inverse_r + center.fp * at_center + neighbor.fp * at_neighbor +
                        u.slope * real3_dot(m, d) + w.slope * real3_dot(S_d, d);
  const PairTerm term = {phi,
                         (phi * inverse_r - per_step * at.intervals_per_cell * p.grid.cells_per_length) * inverse_r,
                         real3_plus(real3_times(-u.value, m), -2 * w.value, S_d),
                         {0, 0, 0}};
  return term;
}
