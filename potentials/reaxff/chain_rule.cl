// The last two passes over the network, which carry the terms' slopes back through the corrections to the raw orders,
// and through those to the lengths of the bonds. LANES threads share a center's bonds.
#include "potentials/reaxff/bond_orders.cl"

DEVICE accum site_slope(GLOBAL const int64* site_slopes, const ScatterFormat format, const ReaxLaunch launch,
                        const int column, const int row) {
  return gather(site_slopes, with_length(format, launch.centers), column, row);
}

// Adds to the slope by a center's raw Delta, through one of its bonds. LAMMPS's per-atom virial also needs the sum of
// those slopes times the bonds' arms.
DEVICE void add_raw_slope(Ledger* ledger, const Network net, const ReaxLaunch launch, const int atom, const real slope,
                          const real3 moment) {
  add_site_slope(ledger, net, launch, BY_RAW_DELTA, atom, slope);
#pragma unroll 1
  for (int k = 0; k < 3 && tallies_atoms(ledger); ++k)
    add_site_slope(ledger, net, launch, RAW_MOMENT + k, atom, k == 0 ? moment.x : k == 1 ? moment.y : moment.z);
}

// Finds each bond's direct slope, and the slopes by the raw Deltas. Only owned atoms have `own_slopes`.
KERNEL undo_corrections(const ReaxLaunch launch, const ReaxGeneral g, const ScatterFormat format,
                        GLOBAL const real* tables, GLOBAL const Site* sites, GLOBAL const Bond* bonds,
                        GLOBAL const int* strong, GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes,
                        GLOBAL const int2* periodic_ghosts, GLOBAL int64* forces, GLOBAL int64* atom_tallies,
                        GLOBAL accum* block_sums, GLOBAL Status* status, GLOBAL const RawSite* raw_sites,
                        GLOBAL RawBond* raw_bonds, GLOBAL const real4* own_slopes) {
  const int row = thread_index() / LANES, i = atom_in_row(launch, row);
  if (row >= launch.centers || is_halted(status, launch.slot)) return;
  const Network net = {tables, sites, bonds, strong, bond_slopes, site_slopes};
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, tally_of(0), true};
  const ScatterFormat of_bonds = with_length(format, launch.slots * launch.centers);
  const int count = sites[row].count, element = sites[row].element;
  const real by_delta = site_slope(site_slopes, format, launch, BY_DELTA, row);
  const real by_sbo = site_slope(site_slopes, format, launch, BY_SBO, row);
  const real by_powers = site_slope(site_slopes, format, launch, BY_EIGHTH_POWERS, row);
  real by_own_delta = 0;
  real3 moment = {0, 0, 0};
  for (int slot = thread_index() % LANES; slot < count; slot += LANES) {
    const int place = place_of(launch, row, slot);
    const Bond bond = bonds[place];
    const real square = bond.order * bond.order;
    real by_order = by_delta + 8 * by_powers * square * square * square * bond.order +
                    (real)gather(bond_slopes, of_bonds, BY_ORDER, place);
    real by_pi = by_sbo + (real)gather(bond_slopes, of_bonds, BY_PI, place), by_double_pi = by_sbo;
    if (row < launch.owned) {
      const real4 own = own_slopes[place];
      by_order += own.x, by_pi += own.y, by_double_pi += own.z;
    } else if (by_order == 0 && by_pi == 0) {
      continue;
    }
    const RawBond raw = raw_bonds[place];
    const int ends[2] = {element, element_of(bond)};
    const real deltas[2] = {raw_sites[row].delta, raw_sites[row_of(launch, partner_of(bond))].delta};
    const Correction c = correction_of(raw.order, ends, deltas, g, launch, tables);
    // These are the slopes by the logarithms of f4 f5 and of f1.
    const real factor = c.f1 * c.f45, of_pi_parts = factor * c.f1 * (by_pi * raw.pi + by_double_pi * raw.double_pi);
    const real by_f45 = factor * by_order * raw.order + of_pi_parts, by_f1 = by_f45 + of_pi_parts;
    raw_bonds[place].direct_slope = (factor * by_order + by_f45 * c.f45_by_order) * raw.order_slope +
                                    factor * c.f1 * (by_pi * raw.pi_slope + by_double_pi * raw.double_pi_slope);
    const real near = by_f45 * c.f45_by_delta[0] + by_f1 * c.f1_by_delta[0];
    const real far = by_f45 * c.f45_by_delta[1] + by_f1 * c.f1_by_delta[1];
    by_own_delta += near, moment = real3_plus(moment, near, arm_of(bond));
    add_raw_slope(&ledger, net, launch, partner_of(bond), far, real3_times(-far, arm_of(bond)));
  }
  add_raw_slope(&ledger, net, launch, i, by_own_delta, moment);
  if (!ledger.fits) raise_fault(fault_source(status, launch.slot, i, -1), FAULT_FORCE_TOO_LARGE, 0);
}

// Gives both atoms of a bond their shares of its virial. LAMMPS halves that of the direct slope. It gives the force
// through the center's raw Delta to the partner, with an arm from the middle of each bond whose correction causes it.
DEVICE void hand_out_virial(Ledger* ledger, const int i, const Bond bond, const RawBond raw, const real by_raw_delta,
                            const real3 moment) {
  const real3 rise = real3_times(raw.order_slope, bond.direction);
#pragma unroll 1
  for (int end = 0; end < 2; ++end) {
    Tally tally = tally_of(0);
    add_virial(&tally, raw.direct_slope / 2, arm_of(bond), bond.direction);
    add_virial(&tally, end ? -REAL(0.5) : REAL(0.5), moment, rise);
    add_virial(&tally, end ? by_raw_delta : 0, arm_of(bond), rise);
    hand_out(ledger, end ? partner_of(bond) : i, 1, tally);
  }
}

// Exerts the forces along the bonds.
KERNEL stretch_bonds(const ReaxLaunch launch, const ReaxGeneral g, const ScatterFormat format,
                     GLOBAL const real* tables, GLOBAL const Site* sites, GLOBAL const Bond* bonds,
                     GLOBAL const int* strong, GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes,
                     GLOBAL const int2* periodic_ghosts, GLOBAL int64* forces, GLOBAL int64* atom_tallies,
                     GLOBAL accum* block_sums, GLOBAL Status* status, GLOBAL const RawBond* raw_bonds) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int row = thread_index() / LANES, lane = thread_index() % LANES, i = atom_in_row(launch, row);
  Ledger ledger = {format, periodic_ghosts, forces, atom_tallies, tally_of(0), true};
  const int count = row < launch.centers && !is_halted(status, launch.slot) ? sites[row].count : 0;
  if (lane < count) {
    const real by_raw_delta = site_slope(site_slopes, format, launch, BY_RAW_DELTA, row);
    real3 moment = {0, 0, 0}, on_center = {0, 0, 0};
    if (tallies_atoms(&ledger)) {
      moment.x = site_slope(site_slopes, format, launch, RAW_MOMENT, row);
      moment.y = site_slope(site_slopes, format, launch, RAW_MOMENT + 1, row);
      moment.z = site_slope(site_slopes, format, launch, RAW_MOMENT + 2, row);
    }
    for (int slot = lane; slot < count; slot += LANES) {
      const Bond bond = bonds[place_of(launch, row, slot)];
      const RawBond raw = raw_bonds[place_of(launch, row, slot)];
      const real3 gradient = real3_times(raw.direct_slope + by_raw_delta * raw.order_slope, bond.direction);
      if (row < launch.owned || raw.direct_slope != 0 || by_raw_delta != 0) pull(&ledger, partner_of(bond), gradient);
      on_center = real3_plus(on_center, -1, gradient);
      add_virial(&ledger.total, 1, arm_of(bond), gradient);
      if (tallies_atoms(&ledger)) hand_out_virial(&ledger, i, bond, raw, by_raw_delta, moment);
    }
    pull(&ledger, i, on_center);
  }
  accum sums[TALLY_COUNT] = {0};
  close_ledger(&ledger, sums, TALLY_COUNT, fault_source(status, launch.slot, i, -1), block_sums, scratch);
}
