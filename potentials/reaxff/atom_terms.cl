// The terms that lie around one owned atom: its bonds, lone pairs, coordination, angles and polarization. LANES threads
// share the atom's bonds and angles. Each atom's share of a tally is the one that LAMMPS gives it.
#include "potentials/reaxff/bond_energy.cl"
#include "potentials/reaxff/conjugation.cl"
#include "potentials/reaxff/coordination.cl"
#include "potentials/reaxff/penalty.cl"

// Holds the sums over a center's bonds that its terms depend on; see coordination.cl and valence_angle.cl.
typedef struct {
  real weight, resonance, pi_orders, eighth_powers;
} BondSums;

DEVICE BondSums sum_over_bonds(const Network net, const ReaxLaunch launch, const int i, const Site site) {
  BondSums sums = {0, 0, 0, 0};
#pragma unroll 4
  for (int slot = 0; slot < site.count; ++slot) {
    const Bond bond = net.bonds[place_of(launch, i, slot)];
    GLOBAL const ReaxBond* p = bond_parameters(net.tables, launch, site.element, element_of(bond));
    const real pi = bond.pi + bond.double_pi, square = bond.order * bond.order;
    sums.weight += p->p_ovun1 * p->De_sigma * bond.order;
    sums.resonance += resonance_factor(net.tables, site, net.sites[row_of(launch, partner_of(bond))]).value * pi;
    sums.pi_orders += pi;
    sums.eighth_powers += square * square * square * square;
  }
  return sums;
}

// Takes half the energy of one bond, and what the bond does for the center's other terms. Returns the slope by the
// center's sum of orders, and leaves those by the bond's three orders in `own_slopes`.
DEVICE real take_bond(Ledger* ledger, const Network net, const ReaxLaunch launch, const ReaxGeneral g, const int i,
                      const Site site, const int place, const real sigma, const Coordination coordination,
                      GLOBAL real4* own_slopes, accum* sums) {
  const Bond bond = net.bonds[place];
  const Site partner = net.sites[row_of(launch, partner_of(bond))];
  GLOBAL const ReaxBond* p = bond_parameters(net.tables, launch, site.element, partner.element);
  const BondEnergy e = bond_energy(g, p, bond, sigma, site, partner);
  BondTerm dimer = {0, 0, 0};
  if (element_at(net.tables, site.element)->is_carbon * element_at(net.tables, partner.element)->is_carbon != 0)
    dimer = carbon_dimer_energy(g, bond.order, site.delta);
  const Dual factor = resonance_factor(net.tables, site, partner);
  real4 slopes;
  slopes.x = e.by_order / 2 + dimer.by_order + coordination.by_weight * p->p_ovun1 * p->De_sigma;
  slopes.y = e.by_pi / 2 + coordination.by_resonance * factor.value;
  slopes.z = e.by_double_pi / 2 + coordination.by_resonance * factor.value;
  slopes.w = 0;
  own_slopes[place] = slopes;
  add_site_slope(ledger, net, launch, BY_DELTA, partner_of(bond),
                 e.by_deltas[1] / 2 + coordination.by_resonance * factor.slope * (bond.pi + bond.double_pi));
  sums[SUM_BOND] += e.energy / 2, sums[SUM_LONE_PAIR] += dimer.energy;
  hand_out(ledger, i, 1, tally_of((e.energy + dimer.energy) / 2));
  if (dimer.energy != 0) hand_out(ledger, partner_of(bond), 1, tally_of(dimer.energy / 2));
  return e.by_deltas[0] / 2 + dimer.by_delta;
}

// Takes the angle between the bonds at two places. Its slopes by the center's own numbers are added to `of_center`.
DEVICE void take_angle(Ledger* ledger, const Network net, const ReaxLaunch launch, const ReaxGeneral g, const int i,
                       const Site site, const Hybridization h, const int* places, AngleTerm* of_center, accum* sums) {
  const Bond arms[2] = {net.bonds[places[0]], net.bonds[places[1]]};
  if (!(arms[0].order * arms[1].order > g.least_product)) return;
  const real orders[2] = {arms[0].order - g.strong_order, arms[1].order - g.strong_order};
  const real cosine = real3_dot(arms[0].direction, arms[1].direction);
  // Each of these is perpendicular to one arm, points toward the other, and has the length of the sine.
  const real3 sides[2] = {real3_plus(arms[1].direction, -cosine, arms[0].direction),
                          real3_plus(arms[0].direction, -cosine, arms[1].direction)};
  const real sine = sqrt(real3_dot(sides[0], sides[0])), theta = atan2(sine, cosine);
  GLOBAL const ReaxElement* element = element_at(net.tables, site.element);
  GLOBAL const ReaxAngle* sets =
      (GLOBAL const ReaxAngle*)(net.tables + launch.angles_at) +
      ((element_of(arms[0]) * launch.elements + site.element) * launch.elements + element_of(arms[1])) *
          launch.angle_sets;
  for (int set = 0; set < launch.angle_sets && sets[set].p_val1 != 0; ++set) {
    const ReaxAngle p = sets[set];
    AngleTerm term = valence_energy(g, p, element, site, h, orders, theta);
    const real penalty = add_penalty(&term, g, p, site, orders);
    real coalition = 0;
    if (p.p_coa1 != 0) {
      const real totals[2] = {net.sites[row_of(launch, partner_of(arms[0]))].total,
                              net.sites[row_of(launch, partner_of(arms[1]))].total};
      coalition = add_coalition(&term, g, p, element, site, orders, totals);
    }
    sums[SUM_ANGLE] += term.energy, sums[SUM_PENALTY] += penalty, sums[SUM_COALITION] += coalition;
    of_center->energy += term.energy + penalty + coalition;
    of_center->by_delta += term.by_delta, of_center->by_sbo += term.by_sbo;

    // LAMMPS keeps the sine from 0 in this way.
    const real by_cosine = -term.by_theta / fmax(sine, REAL(1e-5));
    real3 on_center = {0, 0, 0};
    Tally virial = tally_of(0);
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const real3 gradient = real3_times(by_cosine / arms[k].length, sides[k]);
      pull(ledger, partner_of(arms[k]), gradient);
      on_center = real3_plus(on_center, -1, gradient);
      add_virial(&virial, 1, arm_of(arms[k]), gradient);
      add_bond_slope(ledger, net, launch, BY_ORDER, places[k], term.by_orders[k]);
      add_site_slope(ledger, net, launch, BY_DELTA, partner_of(arms[k]), term.by_end_deltas[k]);
    }
    pull(ledger, i, on_center);
    add_tally(&ledger->total, 1, virial);
#pragma unroll 1
    for (int k = 0; k < 3 && tallies_atoms(ledger); ++k)
      hand_out(ledger, k == 2 ? i : k == 1 ? partner_of(arms[1]) : partner_of(arms[0]), 1 / REAL(3.0), virial);
  }
}

// Returns the energy of an atom's charge by itself, and in ACKS2's potential. LAMMPS's eV is 23.02 kcal/mol here.
DEVICE accum polarization_energy(GLOBAL const ReaxElement* element, const accum charge, const accum potential) {
  return ACCUM(23.02) * charge * (element->chi + element->eta / 2 * charge + potential);
}

// `charges` and ACKS2's `potentials`, which may be null, are in the host's order.
KERNEL atom_terms(const ReaxLaunch launch, const ReaxGeneral g, const ScatterFormat format, GLOBAL const real* tables,
                  GLOBAL const Site* sites, GLOBAL const Bond* bonds, GLOBAL const int* strong,
                  GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes, GLOBAL const int2* periodic_ghosts,
                  GLOBAL int64* forces, GLOBAL int64* atom_tallies, GLOBAL accum* block_sums, GLOBAL Status* status,
                  GLOBAL const RawBond* raw_bonds, GLOBAL real4* own_slopes, GLOBAL const int* host_index,
                  GLOBAL const accum* charges, GLOBAL const accum* potentials) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int i = thread_index() / LANES, lane = thread_index() % LANES;
  const Network net = {tables, sites, bonds, strong, bond_slopes, site_slopes};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, tally_of(0), true};
  accum sums[ATOM_SUMS] = {0};
  if (i < launch.owned && !is_halted(status, launch.slot) && sites[i].element != NO_REAX_ELEMENT) {
    const Site site = sites[i];
    GLOBAL const ReaxElement* element = element_at(tables, site.element);
    const BondSums around = sum_over_bonds(net, launch, i, site);
    const Coordination coordination = coordination_energy(g, element, site, around.weight, around.resonance);
    AngleTerm own = {0, {0, 0}, {0, 0}, 0, 0, 0};
    if (lane == 0 && (site.count > 0 || g.counts_lone_atoms != 0)) {
      const Dual lone = lone_pair_energy(element, site.missing_pairs);
      sums[SUM_LONE_PAIR] = lone.value, sums[SUM_COORDINATION] = coordination.energy;
      own.energy = lone.value + coordination.energy, own.by_delta = lone.slope + coordination.by_delta;
    }
    if (TALLIES && lane == 0) {
      const int64 row = host_index[i];
      sums[TALLY_COUNT] =
          polarization_energy(element, charges[row], potentials ? potentials[row * launch.potential_stride] : 0);
      own.energy += sums[TALLY_COUNT];
    }
    for (int slot = lane; slot < site.count; slot += LANES) {
      const int place = place_of(launch, i, slot);
      own.by_delta +=
          take_bond(&ledger, net, launch, g, i, site, place, raw_bonds[place].sigma, coordination, own_slopes, sums);
    }

    const Hybridization h = hybridization_of(g, element, site, around.pi_orders, around.eighth_powers);
    // The pairs of strong bonds are the places below the diagonal of a matrix, row by row.
    for (int first = 1, second = lane;; second += LANES) {
      while (second >= first) second -= first++;
      if (first >= site.strong_count) break;
      const int places[2] = {strong_place(net, launch, i, first), strong_place(net, launch, i, second)};
      take_angle(&ledger, net, launch, g, i, site, h, places, &own, sums);
    }
    add_site_slope(&ledger, net, launch, BY_DELTA, i, own.by_delta + own.by_sbo * h.by_delta);
    add_site_slope(&ledger, net, launch, BY_SBO, i, own.by_sbo);
    add_site_slope(&ledger, net, launch, BY_EIGHTH_POWERS, i, own.by_sbo * h.by_eighth_powers);
    hand_out(&ledger, i, 1, tally_of(own.energy));
  }
#pragma unroll
  for (int k = TOTAL_COUNT; k < ATOM_SUMS; ++k) sums[0] += sums[k];
  close_ledger(&ledger, sums, ATOM_SUMS, fault_source(status, launch.slot, i, -1), block_sums, scratch);
}
