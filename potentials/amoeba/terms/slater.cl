// HIPPO's valence electrons are densities exp(-alpha r); see Rackers, Silva, Wang and Ponder, J. Chem. Theory Comput.
// 17, 7056 (2021). Their interactions are sums over the ladder y_n of exp(-x) / x, which goes on below n = 0:
//
//   y_(-1) = exp(-x),   x^2 y_(n+1) = (2 n + 1) y_n + y_(n-1).
//
// The closed forms for two unequal exponents cancel badly if those are close. In k-space both hold the factor
// 1 / ((k^2 + a^2)^2 (k^2 + b^2)^2), so they then give way to its series in e = (a^2 - b^2) / (a^2 + b^2).
#pragma once

#include "potentials/amoeba/terms/radial.cl"

// The series ends with e^6, which takes so many terms. Up to this e, that is the smaller error.
enum { SLATER_TERMS = 10 };
#define LARGEST_SERIES_GAP (sizeof(real) == 4 ? REAL(0.14) : REAL(0.01))

// Adds the ladder of alpha * (the sum of weights[j] y_(-j)(alpha r) / (2^j j!)), for j below `count`.
DEVICE void add_slater_terms(Ladder* sum, const Span span, const real alpha, const real* weights, const int count) {
  const real x = alpha * span.r, inverse_x = span.inverse * reciprocal(alpha);
  real ladder[SLATER_TERMS + RUNGS];
  real* y = ladder + SLATER_TERMS;
  y[-1] = exp(-x), y[0] = y[-1] * inverse_x;
  UNROLLED for (int n = 0; n < RUNGS - 1; ++n) y[n + 1] = ((2 * n + 1) * y[n] + y[n - 1]) * inverse_x * inverse_x;
  UNROLLED for (int n = -1; n > 1 - SLATER_TERMS; --n) y[n - 1] = x * x * y[n + 1] - (2 * n + 1) * y[n];
  real power = alpha;
  UNROLLED for (int n = 0; n < RUNGS; ++n) {
    real rung = 0, factor = 1;
    UNROLLED for (int j = 0; j < SLATER_TERMS; ++j) {
      if (j < count) rung += weights[j] * factor * y[n - j];
      factor /= 2 * (j + 1);
    }
    sum->at[n] += power * rung;
    power *= alpha * alpha;
  }
}

DEVICE real gap_between(const real a, const real b) { return (a - b) * (a + b) * reciprocal(a * a + b * b); }
DEVICE real mean_exponent(const real a, const real b) { return sqrt((a * a + b * b) / 2); }

// Adds to a ladder what a density and a point lose of 1 / r, which is -(1 + alpha r / 2) exp(-alpha r) / r.
DEVICE Ladder penetrated_by_point(Ladder sum, const Span span, const real alpha) {
  const real weights[2] = {-1, -1};
  add_slater_terms(&sum, span, alpha, weights, 2);
  return sum;
}

// Does the same for two densities.
DEVICE Ladder penetrated_by_density(Ladder sum, const Span span, const real a, const real b) {
  const real gap = gap_between(a, b), e = gap * gap;
  if (fabs(gap) < LARGEST_SERIES_GAP) {
    const real second = e * (e - 2), third = e * e * (2 * e - 3), fourth = e * e * e * (3 * e - 4);
    const real weights[SLATER_TERMS] = {-1, -1, -1, -1, second, second, third, third, fourth, fourth};
    add_slater_terms(&sum, span, mean_exponent(a, b), weights, SLATER_TERMS);
    return sum;
  }
  const real of_a = (1 - reciprocal(gap)) / 2;
  UNROLLED for (int side = 0; side < 2; ++side) {
    const real share = side == 0 ? of_a : 1 - of_a, weights[2] = {share * share * (2 * share - 3), -share * share};
    add_slater_terms(&sum, span, side == 0 ? a : b, weights, 2);
  }
  return sum;
}

// Returns the ladder of the overlap of two normalized orbitals exp(-a r) and exp(-b r).
DEVICE Ladder orbital_overlap(const Span span, const real a, const real b) {
  Ladder sum = no_ladder();
  const real gap = gap_between(a, b), e = gap * gap;
  if (fabs(gap) < LARGEST_SERIES_GAP) {
    const real alpha = mean_exponent(a, b), norm = 16 * (1 - e) * sqrt(sqrt(1 - e)) * reciprocal(alpha);
    const real weights[SLATER_TERMS] = {0, 0, 0, norm, 0, 2 * e * norm, 0, 3 * e * e * norm, 0, 4 * e * e * e * norm};
    add_slater_terms(&sum, span, alpha, weights, SLATER_TERMS);
    return sum;
  }
  const real inverse_difference = reciprocal((a - b) * (a + b));
  const real norm = 8 * a * b * sqrt(a * b) * inverse_difference * inverse_difference;
  UNROLLED for (int side = 0; side < 2; ++side) {
    const real own = side == 0 ? a : b, other = side == 0 ? b : a;
    const real weights[2] = {(side == 0 ? 4 : -4) * a * b * inverse_difference * norm,
                             2 * norm * other * reciprocal(own)};
    add_slater_terms(&sum, span, own, weights, 2);
  }
  return sum;
}
