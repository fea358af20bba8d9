// HIPPO's charge transfer, in which each atom of a pair both gives and takes:
//
//   E = -electric (size_i exp(-exponent_j r) + size_j exp(-exponent_i r)).
#include "potentials/amoeba/terms/radial.cl"

KERNEL transfer_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                       GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                       GLOBAL const Place* places, GLOBAL const SiteKind* kinds, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const SiteKind own = kinds[walk.is_live ? places[walk.row].kind : 0];
  Account account = open_account();
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const Span span = span_of(neighbor.arm);
    if (span.r > launch.transfer.cutoff) continue;
    GLOBAL const SiteKind* other = kinds + places[index_in(neighbor.entry)].kind;
    const real scale = scales[relation_in(neighbor.entry)].multipole;
    const real outward = scale * own.transfer_size * exp(-other->transfer_exponent * span.r);
    const real inward = scale * other->transfer_size * exp(-own.transfer_exponent * span.r);
    const Dual energy =
        make_dual(-outward - inward, outward * other->transfer_exponent + inward * own.transfer_exponent);
    book_central(&account, neighbor.arm, span.inverse, product(energy, taper_at(span.r, launch.transfer)));
  }
  close_account(account, launch.electric, TERM_TRANSFER, walk, ledgers, scratch);
}
