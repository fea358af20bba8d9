// The terms of the chains i-j-k-l around the bonds of each owned atom j: torsions and conjugation. LANES threads share
// the atom's choices of i and k. Each atom's share of a tally is the one that LAMMPS gives it.
#include "potentials/reaxff/conjugation.cl"

// Below this, the sine of an angle is only rounding, and the chain has no twist.
#define LEAST_SINE (sizeof(real) == sizeof(float) ? REAL(5e-7) : REAL(1e-10))

// Returns whether two arms from one atom end in the same place, and so on the same image of the same atom.
DEVICE bool meet(const real3 a, const real3 b) {
  const real3 gap = real3_plus(a, -1, b);
  return real3_dot(gap, gap) < REAL(1e-6);
}

// Returns whether the chains around a bond fall to its center. No vector of a box is perpendicular to this direction.
DEVICE bool falls_to_center(const Site center, const Site partner, const Bond bond) {
  if (center.id != partner.id) return (center.id < partner.id) == (((center.id ^ partner.id) & 1) != 0);
  return real3_dot(bond.direction, make_real3(REAL(0.1372949), REAL(0.5772157), REAL(0.8049571))) > 0;
}

// Holds an outer bond's direction along the central one, and across it.
typedef struct {
  real along, sine;
  // This is a unit vector, or 0 if the two bonds are in line.
  real3 across;
} Wing;

DEVICE Wing wing_of(const Bond outer, const real3 axis) {
  const real along = real3_dot(outer.direction, axis);
  const real3 rest = real3_plus(outer.direction, -along, axis);
  const real sine = sqrt(real3_dot(rest, rest));
  const Wing wing = {along, sine, real3_times(sine > LEAST_SINE ? 1 / sine : 0, rest)};
  return wing;
}

// Returns the energy's gradient by the part of a wing's direction that is across the axis.
DEVICE real3 twist_on(const Wing wing, const Wing other, const TorsionTerm term, const real cosine) {
  const real scale = wing.sine > LEAST_SINE ? other.sine : 0;
  return real3_plus(real3_times(scale * term.by_cosine_per_sines, other.across),
                    scale * (term.by_sines - cosine * term.by_cosine_per_sines), wing.across);
}

// Turns such a gradient into the one by the position of the wing's outer atom.
DEVICE real3 on_outer_atom(const real3 twist, const Bond outer) {
  return real3_times(1 / outer.length, real3_plus(twist, -real3_dot(twist, outer.direction), outer.direction));
}

// Takes all chains that begin with the bonds at these two places.
DEVICE void take_chains(Ledger* ledger, const Network net, const ReaxLaunch launch, const ReaxGeneral g, const int j,
                        const Site site, const int first_place, const int central_place, accum* sums) {
  const Bond first = net.bonds[first_place], central = net.bonds[central_place];
  const int k = partner_of(central), row = row_of(launch, k);
  const Site far = net.sites[row];
  const Dual f11 = double_step(-g.p_tor3, g.p_tor4,
                               delta_for_angles(element_at(net.tables, site.element), site) +
                                   delta_for_angles(element_at(net.tables, far.element), far));
  const Wing near_wing = wing_of(first, central.direction);
  const real3 back = real3_times(-1, arm_of(central));
  GLOBAL const ReaxTorsion* by_last =
      (GLOBAL const ReaxTorsion*)(net.tables + launch.torsions_at) +
      ((element_of(first) * launch.elements + site.element) * launch.elements + far.element) * launch.elements;
  real3 on_i = {0, 0, 0}, on_k = {0, 0, 0}, on_others = {0, 0, 0};
  real by_first = 0, by_central = 0, by_pi = 0;
  bool has_chains = false;
  for (int rank = 0; rank < far.strong_count; ++rank) {
    const int last_place = strong_place(net, launch, row, rank);
    const Bond last = net.bonds[last_place];
    if (!(first.order * central.order * last.order > g.strong_order) || meet(arm_of(last), back) ||
        meet(arm_of(last), real3_plus(back, first.length, first.direction)))
      continue;
    const ReaxTorsion p = by_last[element_of(last)];
    if (p.V1 == 0 && p.V2 == 0 && p.V3 == 0 && p.p_cot1 == 0) continue;
    has_chains = true;
    const Wing far_wing = wing_of(last, central.direction);
    const real orders[3] = {first.order - g.strong_order, central.order - g.strong_order, last.order - g.strong_order};
    const real sines = near_wing.sine * far_wing.sine, cosine = real3_dot(near_wing.across, far_wing.across);
    TorsionTerm term = torsion_energy(g, p, orders, 2 - central.pi - f11.value, sines, cosine);
    const real conjugation = add_conjugation(&term, g, p, orders, sines, cosine);
    sums[SUM_TORSION] += term.energy, sums[SUM_CONJUGATION] += conjugation;
    by_first += term.by_orders[0], by_central += term.by_orders[1], by_pi += term.by_pi;
    add_bond_slope(ledger, net, launch, BY_ORDER, last_place, term.by_orders[2]);

    // These are the gradients by the three arms.
    const real3 near_twist = twist_on(near_wing, far_wing, term, cosine);
    const real3 far_twist = twist_on(far_wing, near_wing, term, cosine);
    const real3 by_i = on_outer_atom(near_twist, first), by_l = on_outer_atom(far_twist, last);
    const real3 by_k = real3_times(-1 / central.length,
                                   real3_plus(real3_times(near_wing.along, near_twist), far_wing.along, far_twist));
    pull(ledger, partner_of(last), by_l);
    on_i = real3_plus(on_i, 1, by_i), on_k = real3_plus(on_k, 1, real3_plus(by_k, -1, by_l));
    on_others = real3_plus(on_others, 1, real3_plus(by_i, 1, by_k));
    if (!TALLIES) continue;
    Tally tally = tally_of(0);
    add_virial(&tally, 1, arm_of(first), by_i);
    add_virial(&tally, 1, arm_of(central), by_k);
    add_virial(&tally, 1, arm_of(last), by_l);
    add_tally(&ledger->total, 1, tally);
#pragma unroll 1
    for (int n = 0; n < 4 && tallies_atoms(ledger); ++n) {
      // The two inner atoms share the energy, and all four the virial.
      tally.energy = n < 2 ? 2 * (term.energy + conjugation) : 0;
      hand_out(ledger, n == 0 ? j : n == 1 ? k : n == 2 ? partner_of(first) : partner_of(last), REAL(0.25), tally);
    }
  }
  if (!has_chains) return;
  pull(ledger, partner_of(first), on_i);
  pull(ledger, k, on_k);
  pull(ledger, j, real3_times(-1, on_others));
  add_bond_slope(ledger, net, launch, BY_ORDER, first_place, by_first);
  add_bond_slope(ledger, net, launch, BY_ORDER, central_place, by_central);
  add_bond_slope(ledger, net, launch, BY_PI, central_place, by_pi);
  add_site_slope(ledger, net, launch, BY_DELTA, j, by_pi * f11.slope);
  add_site_slope(ledger, net, launch, BY_DELTA, k, by_pi * f11.slope);
}

KERNEL chain_terms(const ReaxLaunch launch, const ReaxGeneral g, const ScatterFormat format, GLOBAL const real* tables,
                   GLOBAL const Site* sites, GLOBAL const Bond* bonds, GLOBAL const int* strong,
                   GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes, GLOBAL const int2* periodic_ghosts,
                   GLOBAL int64* forces, GLOBAL int64* atom_tallies, GLOBAL accum* block_sums, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int j = thread_index() / LANES;
  const Network net = {tables, sites, bonds, strong, bond_slopes, site_slopes};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, tally_of(0), true};
  accum sums[TORSION_SUMS] = {0};
  if (j < launch.owned && !is_halted(status, launch.slot) && sites[j].strong_count > 1) {
    const Site site = sites[j];
    const int others = site.strong_count - 1;
    // The thread's next choice is number `choice` among those of the central bond `rank`. Bonds that fall to the
    // partner are passed over in a loop of their own, so that the threads of a warp take their chains together.
    int rank = -1, central_place = 0;
    for (int choice = others + thread_index() % LANES;; choice += LANES) {
      while (choice >= others && ++rank < site.strong_count) {
        central_place = strong_place(net, launch, j, rank);
        const Bond central = bonds[central_place];
        const Site partner = sites[row_of(launch, partner_of(central))];
        if (partner.strong_count > 1 && falls_to_center(site, partner, central)) choice -= others;
      }
      if (rank == site.strong_count) break;
      take_chains(&ledger, net, launch, g, j, site, strong_place(net, launch, j, choice + (choice >= rank)),
                  central_place, sums);
    }
  }
  sums[0] = sums[SUM_TORSION] + sums[SUM_CONJUGATION];
  close_ledger(&ledger, sums, TORSION_SUMS, fault_source(status, launch.slot, j, -1), block_sums, scratch);
}
