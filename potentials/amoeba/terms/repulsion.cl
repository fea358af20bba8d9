// HIPPO's Pauli repulsion, from Rackers and Ponder, J. Chem. Phys. 150, 084104 (2019):
//
//   E = K_i K_j S^2 / r,
//
// where S^2 is the energy of the two sites' multipoles on the ladder of their orbitals' squared overlap.
#include "potentials/amoeba/terms/slater.cl"

// Returns the ladder of factor * f^2, by Leibniz's rule.
DEVICE Ladder squared_ladder(const real factor, const Ladder f) {
  Ladder square;
  UNROLLED for (int n = 0; n < RUNGS; ++n) {
    real rung = 0;
    int binomial = 1;
    UNROLLED for (int k = 0; k < RUNGS; ++k) {
      if (k <= n) rung += binomial * f.at[k] * f.at[n - k];
      binomial = binomial * (n - k) / (k + 1);
    }
    square.at[n] = factor * rung;
  }
  return square;
}

KERNEL repulsion_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                        GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                        GLOBAL const Place* places, GLOBAL const SiteKind* kinds, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const SiteKind own = kinds[walk.is_live ? places[walk.row].kind : 0];
  Multipole here = sites[walk.row].multipole;
  here.charge = own.repelling_electrons;
  Account account = open_account();
  Slopes slopes = no_slopes();
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const Span span = span_of(neighbor.arm);
    const real scale = scales[relation_in(neighbor.entry)].repulsion;
    if (span.r > launch.repulsion.cutoff || scale == 0) continue;
    GLOBAL const SiteKind* other = kinds + places[index_in(neighbor.entry)].kind;
    Multipole there = sites[index_in(neighbor.entry)].multipole;
    there.charge = other->repelling_electrons;
    // Tinker's orbitals are not normalized, which makes the square 64 times as large.
    const real size = 64 * scale * own.repulsion_size * other->repulsion_size;
    const Ladder overlap = orbital_overlap(span, own.repulsion_exponent / 2, other->repulsion_exponent / 2);
    const Dual envelope =
        product(taper_at(span.r, launch.repulsion), make_dual(span.inverse, -span.inverse * span.inverse));
    Push push = no_push();
    add_push(&push, here, UP_TO_QUADRUPOLE, there, UP_TO_QUADRUPOLE, neighbor.arm, squared_ladder(size, overlap));
    add_slopes(&slopes, there, UP_TO_QUADRUPOLE, neighbor.arm, squared_ladder(size * envelope.value, overlap));
    push.force = sum_of(envelope.value, push.force, -push.energy * envelope.slope * span.inverse, neighbor.arm);
    push.energy *= envelope.value;
    book_pair(&account, neighbor.arm, push);
  }
  account.torque = torque_on(here, slopes);
  close_account(account, 1, TERM_REPULSION, walk, ledgers, scratch);
}
