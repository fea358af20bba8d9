// The partial electron densities at a center, as sums over its bonds j with the directions u_j:
//   rho_0 = sum_j S_j a_0(r_j)
//   rho_l^2 = sum_m n_lm M_lm^2,  M_lm = sum_j S_j a_l(r_j) Q_lm(u_j)
//   a_l(r) = amplitude_l exp(-beta_l (r / r_e - 1)), with the parameters of j's element
// In an alloy, the weights t_l of the orders can be averages over the neighbors, which count with S_j a_0(r_j).
// The multistate method has a second set of M_lm, whose squares are taken away.
// Baskes, Phys Rev B, 46, 2727 (1992), and Phys Rev B, 75, 094113 (2007).
#pragma once

#include "potentials/meam/harmonics.cl"
#include "potentials/meam/parameters.cl"

// These are the places in an array of a center's sums, or of the embedding energy's slopes by them.
enum {
  SPHERICAL,
  MOMENTS,
  NUMERATORS = MOMENTS + STATES * HARMONIC_COUNT,
  DENOMINATORS = NUMERATORS + MEAM_ORDERS,
  MAY_AVERAGE = ONE_ELEMENT ? 0 : STATES == 1,
  DENSITY_SUMS = MAY_AVERAGE ? DENOMINATORS + MEAM_ORDERS : NUMERATORS,
};

// Holds a bond's direction and length.
typedef struct {
  real3 direction;
  real length, inverse_length;
} BondAxis;

DEVICE BondAxis axis_of(const real4 separation) {
  const real inverse = reciprocal_root(separation.w);
  const BondAxis axis = {real3_times(inverse, real3_in(separation)), root(separation.w, 0, inverse).value, inverse};
  return axis;
}

// Returns the element's atomic density number `which`, and its slope by r.
DEVICE Dual atomic_density(GLOBAL const MeamElementParameters* element, const int which, const real r) {
  const real beta = element->beta[which];
  const real value = element->amplitude[which] * quick_exp(-beta, fma(r, element->inverse_distance, REAL(-1.0)));
  return make_dual(value, -beta * element->inverse_distance * value);
}

// Adds a bond to a neighbor of this element to the sums.
DEVICE void add_densities(real* sums, GLOBAL const MeamElementParameters* element, const BondAxis axis,
                          const real screening) {
  const real spherical = screening * atomic_density(element, 0, axis.length).value;
  sums[SPHERICAL] += spherical;
#pragma unroll
  for (int state = 0; state < STATES; ++state) {
    real weights[MEAM_ORDERS];
#pragma unroll
    for (int l = 0; l < MEAM_ORDERS; ++l)
      weights[l] = screening * atomic_density(element, 1 + state * MEAM_ORDERS + l, axis.length).value;
    add_harmonics(sums + MOMENTS + state * HARMONIC_COUNT, weights, axis.direction);
  }
#pragma unroll
  for (int l = 0; l < MAY_AVERAGE * MEAM_ORDERS; ++l) {
    sums[NUMERATORS + l] += spherical * element->numerator[l];
    sums[DENOMINATORS + l] += spherical * element->denominator[l];
  }
}

// Holds dE/dS of a bond, and that number's gradient as `along` times the bond's direction plus `across`.
typedef struct {
  real value, along;
  real3 across;
} BondEnergy;

// Returns the embedding energy's part of that, from its `slopes` by the center's sums.
DEVICE BondEnergy embedding_of_bond(const real* slopes, GLOBAL const MeamElementParameters* element,
                                    const BondAxis axis) {
  real by_spherical = slopes[SPHERICAL];
#pragma unroll
  for (int l = 0; l < MAY_AVERAGE * MEAM_ORDERS; ++l)
    by_spherical += slopes[NUMERATORS + l] * element->numerator[l] + slopes[DENOMINATORS + l] * element->denominator[l];
  const Dual spherical = atomic_density(element, 0, axis.length);
  BondEnergy energy = {by_spherical * spherical.value, by_spherical * spherical.slope, {0, 0, 0}};
#pragma unroll
  for (int which = 0; which < STATES * MEAM_ORDERS; ++which) {
    const int l = which % MEAM_ORDERS;
    const Dual density = atomic_density(element, 1 + which, axis.length);
    const real3 gradient =
        gradient_of_harmonics(slopes + MOMENTS + which / MEAM_ORDERS * HARMONIC_COUNT, l, axis.direction);
    // By Euler's theorem, this is the harmonics' value times their degree.
    const real radial = real3_dot(gradient, axis.direction), value = radial * (1 / (real)(l + 1));
    energy.value += density.value * value;
    energy.along += density.slope * value - density.value * axis.inverse_length * radial;
    energy.across = real3_plus(energy.across, density.value * axis.inverse_length, gradient);
  }
  return energy;
}
