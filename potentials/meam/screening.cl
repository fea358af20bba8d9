// The screening of the bond from the center to neighbor j by the other neighbors k:
//   S_j = f((r_c - r_j) / delta_r) product over k of f((C_jk - C_min) / (C_max - C_min))
//   f(x) = (1 - (1 - x)^4)^2 from x = 0 to 1, 0 below and 1 above
// C_jk is the squared ratio of the axes of the ellipse through k that has the bond as one axis:
//   C = (r_j^2 r_k^2 - t^2) / (t (r_j^2 - t)),  t = d_j . d_k
// There is no such ellipse unless the denominator is positive.
// Baskes, Mater Chem Phys, 50, 152 (1997). Lee, Baskes, Kim, Cho, Phys Rev B, 64, 184102 (2001).
#pragma once

#include "kernels/forces/manybody/environment.h"
#include "potentials/meam/parameters.cl"

// Describes a bond whose screening is wanted. `limits` is the row for its two elements, and no atom screens it from
// beyond the root of `reach_squared`.
typedef struct {
  int rank, element;
  real4 separation;
  real reach_squared;
  GLOBAL const MeamScreeningLimits* limits;
} ScreenedBond;

DEVICE ScreenedBond bond_to(const int rank, const Environment around, const Meam meam) {
  const Neighbor j = any_neighbor(around, rank);
  const ScreenedBond bond = {rank, j.element, j.separation,
                             SORTING_SLACK * meam.pairs[j.element].screening_reach * j.separation.w,
                             meam.limits + j.element * meam.element_count};
  return bond;
}

// Holds t, and C as a fraction.
typedef struct {
  real projection, numerator, denominator;
} Ellipse;

DEVICE Ellipse ellipse_through(const real4 k, const real4 j) {
  const real t = real3_dot(real3_in(j), real3_in(k));
  const Ellipse ellipse = {t, j.w * k.w - t * t, t * (j.w - t)};
  return ellipse;
}

// The numerator is not negative, so this also rules out a denominator that is.
DEVICE bool is_screening(const Ellipse ellipse, const MeamScreeningLimits limits) {
  return ellipse.numerator < limits.most * ellipse.denominator;
}

DEVICE real between_0_and_1(const real x) { return fmin(fmax(x, REAL(0.0)), REAL(1.0)); }

// Returns the root of f(x) and that root's slope, given y = 1 - x between 0 and 1.
DEVICE Dual root_of_taper(const real y) { return make_dual(1 - y * y * (y * y), 4 * y * y * y); }

// Returns the factor of the radial cutoff, and its slope by r.
DEVICE Dual radial_taper(const real r, GLOBAL const MeamSettings* settings) {
  const Dual g = root_of_taper(between_0_and_1(1 - (settings->cutoff - r) * settings->inverse_taper));
  return make_dual(g.value * g.value, -2 * g.value * g.slope * settings->inverse_taper);
}

DEVICE Dual root_of_screening(const real c, const MeamScreeningLimits limits) {
  return root_of_taper(between_0_and_1((limits.most - c) * limits.inverse_width));
}

// Holds the root of the product over the atoms k. `near_atoms` has a bit for each of the nearest neighbors that screens
// the bond, and the others that do have ranks below `far_end`.
typedef struct {
  real root;
  uint near_atoms;
  int far_end;
} Screening;

// Takes the neighbor k of this rank into the product, and returns whether it screens the bond.
DEVICE bool add_screening(real* root, const Neighbor k, const int rank, const ScreenedBond bond) {
  const Ellipse ellipse = ellipse_through(k.separation, bond.separation);
  const MeamScreeningLimits limits = bond.limits[k.element];
  if (!is_screening(ellipse, limits) || rank == bond.rank) return false;
  *root *= root_of_screening(ellipse.numerator * quick_reciprocal(ellipse.denominator), limits).value;
  return true;
}

// Goes outward through the neighbors, until they are too far away or the bond is fully screened. The first few end most
// long bonds.
DEVICE Screening screening_of(const ScreenedBond bond, const Environment around) {
  // So many atoms' loads and arithmetic overlap.
  enum { AT_ONCE = 4 };
  Screening screening = {1, 0, 0};
  for (int first = 0; first < min(around.count, (int)NEAREST_NEIGHBORS); first += AT_ONCE) {
    if (screening.root == 0 || around.separations[first].w > bond.reach_squared) return screening;
    uint atoms = 0;
#pragma unroll
    for (int k = 0; k < AT_ONCE; ++k)
      atoms |= (uint)add_screening(&screening.root, near_neighbor(around, first + k), first + k, bond) << k;
    screening.near_atoms |= atoms << first;
  }
  for (int rank = NEAREST_NEIGHBORS; rank < around.count && screening.root > 0; ++rank) {
    const Neighbor k = far_neighbor(around, rank);
    if (k.separation.w > bond.reach_squared) break;
    if (add_screening(&screening.root, k, rank, bond)) screening.far_end = rank + 1;
  }
  return screening;
}

// A screening atom pulls along the sides of its triangle with the bond. These are the energy's slopes by half the
// square of each side.
typedef struct {
  real bond, to_center, to_neighbor;
} Tensions;

// Holds what the screening atoms do to neighbor j: the tension of the bond, and the gradient from their sides to j.
// If the atoms' tallies are wanted, `tally` is what the center and j each get of those sides' virial.
typedef struct {
  real tension;
  real3 gradient;
  real tally[TALLY_COUNT];
} ScreeningPull;

// Adds the gradient at the neighbor k of this rank, and its pull, if it screens the bond. `energy` is dE/d(ln S).
DEVICE void add_pull(ScreeningPull* pull, const Neighbor k, const int rank, const ScreenedBond bond, const real energy,
                     const Environment around) {
  const Ellipse ellipse = ellipse_through(k.separation, bond.separation);
  const MeamScreeningLimits limits = bond.limits[k.element];
  if (!is_screening(ellipse, limits) || rank == bond.rank) return;
  const real inverse = quick_reciprocal(ellipse.denominator), c = ellipse.numerator * inverse;
  const Dual g = root_of_screening(c, limits);
  // This is twice dE/dC over the denominator. Rounding may take a root to 0 that was just above it in the product.
  const real by_c = g.value > 0 ? 4 * energy * limits.inverse_width * g.slope * quick_reciprocal(g.value) * inverse : 0;
  const real t = ellipse.projection, across = by_c * (t + c * (bond.separation.w / 2 - t));
  const Tensions tensions = {by_c * (k.separation.w - c * t) - across, by_c * bond.separation.w - across, across};
  const real3 d_k = real3_in(k.separation), d_jk = real3_plus(d_k, -1, real3_in(bond.separation));
  add_gradient(around, rank, d_k, real3_plus(real3_times(tensions.to_center, d_k), across, d_jk));
  pull->tension += tensions.bond;
  pull->gradient = real3_plus(pull->gradient, -across, d_jk);
  if (!wants_atom_tallies(around)) return;

  real third[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  add_virial(third, -tensions.to_center / 3, d_k, d_k);
  add_virial(third, -tensions.to_neighbor / 3, d_jk, d_jk);
  give_tally(around, rank, third);
#pragma unroll
  for (int column = 1; column < TALLY_COUNT; ++column) pull->tally[column] += third[column];
}

// Adds the gradients at all atoms that screen a bond, and returns their pull.
DEVICE ScreeningPull pull_of_screening(const ScreenedBond bond, const Screening screening, const real energy,
                                       const Environment around) {
  ScreeningPull pull = {0, {0, 0, 0}, {0, 0, 0, 0, 0, 0, 0}};
  uint near_atoms = screening.near_atoms;
  for (int far = NEAREST_NEIGHBORS; near_atoms != 0 || far < screening.far_end; near_atoms &= near_atoms - 1) {
    const int rank = near_atoms != 0 ? first_of(near_atoms) : far++;
    add_pull(&pull, any_neighbor(around, rank), rank, bond, energy, around);
  }
  return pull;
}
