// The network of bonds, which each step finds anew, and the way back from its energy to the forces.
//
// A center is an owned atom, or a copy of a remote ghost. A periodic ghost of an owned atom is none: a bond to it names
// the atom itself, and only its direction tells of the image. Each bond appears under both its atoms, and each copy is
// a function of its length and of the two atoms' raw orders. The terms may thus use either copy. They scatter the
// energy's slopes by the copy's orders and by the atoms' sums of orders, and chain_rule.cl makes forces of those.
//
// The arrays over bonds have a row of centers for each slot. Lengths are in Angstroms, and not in units of LENGTH_UNIT.
#pragma once

#include "kernels/forces/manybody/ledger.h"
#include "potentials/reaxff/parameters.cl"

typedef struct __attribute__((aligned(16))) {
  // This unit vector points to the partner.
  real3 direction;
  real length;
  // These are the corrected orders: the whole, and its two pi parts.
  real order, pi, double_pi;
  uint partner;
} Bond;

// Holds a bond's uncorrected orders and their slopes by its length.
typedef struct __attribute__((aligned(16))) {
  real order, pi, double_pi, sigma;
  real order_slope, pi_slope, double_pi_slope;
  // This is the energy's slope by the length, at fixed sums of raw orders.
  real direct_slope;
} RawBond;

// Holds what a center has before its orders are corrected. `delta` is the sum of the raw orders, less the valence.
typedef struct {
  real delta;
  int count;
} RawSite;

typedef struct __attribute__((aligned(16))) {
  // These are the sum of the corrected orders, and that sum less the valence.
  real total, delta;
  // This is how many lone pairs the atom lacks, as a function of the total.
  Dual missing_pairs;
  // Strong bonds are those that take part in angles and torsions.
  int count, strong_count;
  int element, id;
} Site;

typedef struct {
  GLOBAL const real* tables;
  GLOBAL const Site* sites;
  GLOBAL const Bond* bonds;
  // This lists the slots of each center's strong bonds.
  GLOBAL const int* strong;
  // These are fixed-point sums, with BOND_SLOPES and SITE_SLOPES columns.
  GLOBAL int64 *bond_slopes, *site_slopes;
} Network;

// These two convert between a center's row and its index among the packed atoms.
DEVICE int row_of(const ReaxLaunch launch, const int atom) {
  return atom < launch.owned ? atom : atom - (launch.atoms - launch.owned);
}
DEVICE int atom_in_row(const ReaxLaunch launch, const int row) {
  return row < launch.owned ? row : row + (launch.atoms - launch.owned);
}
// Returns a bond's index in the arrays over bonds.
DEVICE int place_of(const ReaxLaunch launch, const int row, const int slot) { return slot * launch.centers + row; }

DEVICE int partner_of(const Bond bond) { return bond.partner & ((1u << PARTNER_BITS) - 1); }
DEVICE int element_of(const Bond bond) { return bond.partner >> PARTNER_BITS; }
DEVICE real3 arm_of(const Bond bond) { return real3_times(bond.length, bond.direction); }

// Returns the place of a center's strong bond number `rank`.
DEVICE int strong_place(const Network net, const ReaxLaunch launch, const int row, const int rank) {
  return place_of(launch, row, net.strong[place_of(launch, row, rank)]);
}

DEVICE GLOBAL const ReaxElement* element_at(GLOBAL const real* tables, const int element) {
  return (GLOBAL const ReaxElement*)tables + element;
}
DEVICE GLOBAL const ReaxBond* bond_parameters(GLOBAL const real* tables, const ReaxLaunch launch, const int a,
                                              const int b) {
  return (GLOBAL const ReaxBond*)(tables + launch.bonds_at) + a * launch.elements + b;
}

// Returns the format of fixed-point sums that have columns of this length.
DEVICE ScatterFormat with_length(ScatterFormat format, const int length) {
  format.atoms = length;
  return format;
}

// These two add to one of the energy's slopes, by a bond's order or by something of a center's.
DEVICE void add_bond_slope(Ledger* ledger, const Network net, const ReaxLaunch launch, const int column,
                           const int place, const real slope) {
  if (slope == 0) return;
  ledger->fits &=
      scatter(net.bond_slopes, with_length(ledger->format, launch.slots * launch.centers), column, place, slope);
}
DEVICE void add_site_slope(Ledger* ledger, const Network net, const ReaxLaunch launch, const int column, const int atom,
                           const real slope) {
  if (slope == 0) return;
  ledger->fits &=
      scatter(net.site_slopes, with_length(ledger->format, launch.centers), column, row_of(launch, atom), slope);
}

// Exerts the force of an energy that has this gradient by a packed atom's position.
DEVICE void pull(Ledger* ledger, const int atom, const real3 gradient) { push(ledger, atom, -LENGTH_UNIT, gradient); }

// Ends a kernel, for all threads of the block. `sums` has `count` numbers, of which the ledger gives the virial.
DEVICE void close_ledger(const Ledger* ledger, accum* sums, const int count, const FaultSource source,
                         GLOBAL accum* block_sums, LOCAL accum* scratch) {
  if (!ledger->fits) raise_fault(source, FAULT_FORCE_TOO_LARGE, 0);
#if TALLIES
  const Tally t = ledger->total;
  sums[1] = t.xx, sums[2] = t.yy, sums[3] = t.zz, sums[4] = t.xy, sums[5] = t.xz, sums[6] = t.yz;
  store_block_results(sums, count, 0, block_sums, scratch);
#endif
}
