// The modified embedded-atom method, for pair_style meam. An atom's energy is
//   E_i = F(rho_i) + 1/2 sum over neighbors j of S_j phi(r_j)
// The screening S is in screening.cl, the density rho in partial_densities.cl and F in embedding.cl. phi is a cubic
// spline, which already has the reference structure, the second neighbors and the ZBL repulsion in it.
// Baskes, Phys Rev B, 46, 2727 (1992). For second neighbors: Lee, Baskes, Phys Rev B, 62, 8564 (2000).
#ifndef STATES
#define STATES 1
#endif

#include "kernels/forces/pair/cubic_table.h"
#include "potentials/meam/embedding.cl"
#include "potentials/meam/screening.cl"

typedef MeamSettings EnvironmentParameters;

// Holds a bond that is not fully screened.
typedef struct __attribute__((aligned(16))) {
  Screening screening;
  int rank;
} OpenBond;

// Adds the gradients of a bond, and returns the center's half of its pair energy. `slopes` are those of embed.
DEVICE real add_bond_gradients(const OpenBond open, const real* slopes, const Environment around, const Meam meam) {
  const ScreenedBond bond = bond_to(open.rank, around, meam);
  const MeamPairParameters pair = meam.pairs[bond.element];
  const BondAxis axis = axis_of(bond.separation);
  const real steps_per_length = meam.settings->steps_per_length;
  const Dual phi =
      look_up(meam.tables, pair.table, table_place(axis.length * steps_per_length, meam.settings->intervals));
  BondEnergy energy = embedding_of_bond(slopes, meam.elements + bond.element, axis);
  energy.value += phi.value / 2, energy.along += phi.slope * steps_per_length / 2;

  const Dual taper = radial_taper(axis.length, meam.settings);
  const real open_part = pair.scale * open.screening.root * open.screening.root, weight = open_part * taper.value;
  ScreeningPull pull = pull_of_screening(bond, open.screening, weight * energy.value, around);
  const real along = weight * energy.along + open_part * taper.slope * energy.value + pull.tension * axis.length;
  const real3 of_bond = real3_plus(real3_times(weight, energy.across), along, axis.direction);
  add_gradient(around, bond.rank, real3_in(bond.separation), real3_plus(of_bond, 1, pull.gradient));

  if (wants_atom_tallies(around)) {
    add_virial(pull.tally, REAL(-0.5), real3_in(bond.separation), of_bond);
    give_tally(around, bond.rank, pull.tally);
#pragma unroll
    for (int k = 1; k < TALLY_COUNT; ++k) around.sums->tally[k] += pull.tally[k];
  }
  return weight * phi.value / 2;
}

DEVICE real environment_term(const Environment around, GLOBAL const MeamSettings* settings) {
  const Meam meam = meam_for(around.element, settings);
  real sums[DENSITY_SUMS];
#pragma unroll
  for (int k = 0; k < DENSITY_SUMS; ++k) sums[k] = 0;
  OpenBond open[(MOST_BONDS + CENTER_THREADS - 1) / CENTER_THREADS];
  int count = 0;
  for (int rank = around.lane; rank < around.count; rank += CENTER_THREADS) {
    const ScreenedBond bond = bond_to(rank, around, meam);
    if (bond.separation.w >= settings->cutoff * settings->cutoff) continue;
    const OpenBond found = {screening_of(bond, around), rank};
    const real screening = found.screening.root * found.screening.root;
    if (screening < NEGLIGIBLE) continue;
    open[count++] = found;
    const BondAxis axis = axis_of(bond.separation);
    add_densities(sums, meam.elements + bond.element, axis, screening * radial_taper(axis.length, settings).value);
  }
  sum_over_center(around, sums, DENSITY_SUMS);

  GLOBAL const MeamElementParameters* center = meam.elements + around.element;
  const real embedding = center->scale * embed(sums, center, settings);
  real energy = around.lane == 0 ? embedding : 0;
  for (int b = 0; b < count; ++b) energy += add_bond_gradients(open[b], sums, around, meam);
  return energy;
}
