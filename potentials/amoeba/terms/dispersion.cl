// HIPPO's dispersion, from Rackers, Liu, Ren and Ponder, J. Chem. Phys. 149, 084115 (2018):
//
//   E = -C_i C_j f^2 / r^6,   f = (3 lambda_2 - lambda_1) / 2,
//
// where lambda_n is the share of rung n of 1 / r that is left between two densities. A mesh takes
// -C_i C_j (1 - (1 + x^2 + x^4 / 2) exp(-x^2)) / r^6 of it, with x = alpha r.
#include "potentials/amoeba/mesh/gather.cl"
#include "potentials/amoeba/terms/slater.cl"

DEVICE Dual overlap_damping(const Span span, const real a, const real b) {
  const Ladder damped = penetrated_by_density(bare_ladder(span), span, a, b);
  const real square = span.r * span.r, cube = square * span.r;
  const real first = damped.at[1] * cube, second = damped.at[2] * cube * square / 3;
  const real third = damped.at[3] * cube * square * square / 15;
  return make_dual((3 * second - first) / 2, (15 * (second - third) - 3 * (first - second)) / 2 * span.inverse);
}

KERNEL dispersion_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                         GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                         GLOBAL const Place* places, GLOBAL const SiteKind* kinds, GLOBAL const Status* status,
                         const MeshLayout mesh, GLOBAL const MeshValue* potential, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const SiteKind own = kinds[walk.is_live ? places[walk.row].kind : 0];
  const real alpha_squared = launch.dispersion.alpha * launch.dispersion.alpha;
  Account account = open_account();
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const Span span = span_of(neighbor.arm);
    if (span.r > launch.dispersion.cutoff) continue;
    GLOBAL const SiteKind* other = kinds + places[index_in(neighbor.entry)].kind;
    const real scale = scales[relation_in(neighbor.entry)].dispersion;
    const Dual f = overlap_damping(span, own.dispersion_exponent, other->dispersion_exponent);
    const real x = alpha_squared * span.r * span.r, gauss = exp(-x);
    const Dual share = make_dual((scale * f.value * f.value - 1) + (1 + x * (1 + x / 2)) * gauss,
                                 2 * scale * f.value * f.slope - x * x * x * gauss * span.inverse);
    const real cube = span.inverse * span.inverse * span.inverse;
    const real attraction = -own.dispersion_size * other->dispersion_size * cube * cube;
    book_central(&account, neighbor.arm, span.inverse,
                 product(share, make_dual(attraction, -6 * attraction * span.inverse)));
  }
  const Multipole weight = lone_charge(own.dispersion_size);
  const Derivatives phi = gather(walk, places, status, mesh, potential, 1, 0);
  account.energy += energy_in(phi, weight) / 2;
  book_mesh_force(&account, phi, weight, UP_TO_DIPOLE);
  if (leads(walk)) account.energy += alpha_squared * alpha_squared * alpha_squared / 12 * weight.charge * weight.charge;
  close_account(account, 1, TERM_DISPERSION, walk, ledgers, scratch);
}
