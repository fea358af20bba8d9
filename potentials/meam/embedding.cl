// The embedding energy of a center, from its partial densities:
//   F = A E_c rho ln(rho),  rho = rho_0 G(Gamma) / background,  Gamma = sum over l of t_l (rho_l / rho_0)^2
// Below rho = 0, F is 0 or -A E_c rho. The background is a constant of the element, which may be multiplied by the G of
// its reference structure with the center's own t_l.
// Baskes, Phys Rev B, 46, 2727 (1992). Gullet, Wagner, Slepoy, SANDIA Report 2003-8782 (2003).
#pragma once

#include "potentials/meam/partial_densities.cl"

// A smaller screening or density counts as 0, as it does in LAMMPS.
#define NEGLIGIBLE REAL(1e-20)

// Returns G and its slope, in one of these forms:
//   exp(Gamma / 2),  2 / (1 + exp(-Gamma)),  or sqrt(1 + Gamma)
// The signed root takes the sign of 1 + Gamma. The smoothed one goes over to a power of Gamma just above -1.
DEVICE Dual angular_factor(const int form, const real gamma, const real smoothing) {
  if (form == MEAM_EXPONENTIAL) {
    const real g = exp(gamma / 2);
    return make_dual(g, g / 2);
  }
  if (form == MEAM_LOGISTIC) {
    const real g = 2 / (1 + exp(-gamma));
    return make_dual(g, g * (2 - g) / 2);
  }
  if (form == MEAM_SMOOTHED_ROOT && gamma * (smoothing + 1) < -smoothing) {
    const real g = exp(smoothing / 2 * log(-smoothing / (gamma * (smoothing + 1)))) / sqrt(smoothing + 1);
    return make_dual(g, -smoothing * g / (2 * gamma));
  }
  const real size = sqrt(fabs(1 + gamma));
  return make_dual(gamma < -1 ? -size : size, 1 / (2 * size));
}

// Returns F / (A E_c) and its slope.
DEVICE Dual embedding_function(const real rho, const bool is_linear_below_zero) {
  if (rho <= 0) return is_linear_below_zero ? make_dual(-rho, -1) : make_dual(0, 0);
  const real logarithm = log(rho);
  return make_dual(rho * logarithm, 1 + logarithm);
}

DEVICE real inverse_or_zero(const real x) { return fabs(x) < NEGLIGIBLE ? 0 : 1 / x; }

// Returns F, and replaces each of the center's sums by the slope of F by it.
DEVICE real embed(real* sums, GLOBAL const MeamElementParameters* center, GLOBAL const MeamSettings* settings) {
  const real spherical = sums[SPHERICAL], inverse_spherical = inverse_or_zero(spherical);
  // These are (rho_l / rho_0)^2.
  real squares[MEAM_ORDERS] = {0, 0, 0};
#pragma unroll
  for (int k = 0; k < STATES * HARMONIC_COUNT; ++k) {
    const int m = k % HARMONIC_COUNT;
    const real moment = sums[MOMENTS + k] * inverse_spherical;
    sums[MOMENTS + k] = (k < HARMONIC_COUNT ? 1 : -1) * norm_of(m) * moment;
    squares[order_of(m)] += sums[MOMENTS + k] * moment;
  }

  const bool averages = MAY_AVERAGE && settings->averages_weights;
  real weights[MEAM_ORDERS], inverse_denominators[MEAM_ORDERS], gamma = 0, reference_gamma = 0;
#pragma unroll
  for (int l = 0; l < MEAM_ORDERS; ++l) {
    inverse_denominators[l] = averages ? inverse_or_zero(sums[MAY_AVERAGE * (DENOMINATORS + l)]) : 0;
    weights[l] = averages ? sums[MAY_AVERAGE * (NUMERATORS + l)] * inverse_denominators[l] : center->weights[l];
    gamma += weights[l] * squares[l], reference_gamma += weights[l] * center->shape[l];
  }

  const Dual g = angular_factor(center->form, gamma, settings->smoothing);
  real inverse_background = center->inverse_background, background_rate = 0;
  if (center->background_follows_weights) {
    const Dual reference = angular_factor(center->form, reference_gamma, settings->smoothing);
    inverse_background /= reference.value, background_rate = reference.slope / reference.value;
  }
  const Dual f = embedding_function(spherical * g.value * inverse_background, settings->is_linear_below_zero);

  const real by_density = center->embedding_energy * f.slope * inverse_background;
  sums[SPHERICAL] = by_density * (g.value - 2 * gamma * g.slope);
#pragma unroll
  for (int k = 0; k < STATES * HARMONIC_COUNT; ++k)
    sums[MOMENTS + k] *= 2 * by_density * g.slope * weights[order_of(k % HARMONIC_COUNT)];
#pragma unroll
  for (int l = 0; l < MAY_AVERAGE * MEAM_ORDERS; ++l) {
    const real by_weight = by_density * (g.slope * squares[l] - g.value * background_rate * center->shape[l]);
    sums[NUMERATORS + l] = by_weight * (spherical * inverse_denominators[l]);
    sums[DENOMINATORS + l] = -weights[l] * sums[NUMERATORS + l];
  }
  return center->embedding_energy * f.value;
}
