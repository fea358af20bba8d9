// AMOEBA's van der Waals term, from Halgren, J. Am. Chem. Soc. 114, 7827 (1992). With rho = r / radius,
//
//   E = depth ((1 + delta) / (rho + delta))^7 ((1 + gamma) / (rho^7 + gamma) - 2).
#include "kernels/atoms/postype.h"
#include "potentials/amoeba/terms/radial.cl"

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real inverse_radius, depth;
} Well;

DEVICE Dual buffered_14_7(const real r, const Well well, const real delta, const real gamma) {
  const real rho = r * well.inverse_radius, rho_cubed = rho * rho * rho, rho_sixth = rho_cubed * rho_cubed;
  const real inner = reciprocal(rho + delta), outer = reciprocal(rho_sixth * rho + gamma);
  const real buffer = (1 + delta) * inner, cube = buffer * buffer * buffer, scale = well.depth * cube * cube * buffer;
  const real wall = (1 + gamma) * outer, energy = scale * (wall - 2);
  return make_dual(energy, -7 * well.inverse_radius * (energy * inner + scale * wall * outer * rho_sixth));
}

KERNEL buffered_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const uint* sorted,
                       GLOBAL const int* ends, GLOBAL const PosType* reduced, GLOBAL const PairScales* scales,
                       GLOBAL const Well* wells, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.listed_room, ends + SHELL_FAR * launch.owned);
  const PosType own = reduced[walk.atom];
  Account account = open_account();
  _Pragma("unroll 2") FOR_EACH_ENTRY(k, walk) {
    const uint entry = sorted[k];
    const PosType other = reduced[index_in(entry)];
    const real3 arm = real3_times(LENGTH_UNIT, separation(own, other));
    Well well = wells[type_of(own) * launch.classes + type_of(other)];
    if (relation_in(entry) != 0) well.depth *= scales[relation_in(entry)].buffered;
    if (squared_distance(arm) > launch.buffered.cutoff * launch.buffered.cutoff || well.depth == 0) continue;
    const Span span = span_of(arm);
    const Dual energy = buffered_14_7(span.r, well, launch.delta, launch.gamma);
    book_central(&account, arm, span.inverse, product(energy, taper_at(span.r, launch.buffered)));
  }
  close_account(account, 1, TERM_BUFFERED, walk, ledgers, scratch);
}
