// pair_style dpd/ext and dpd/ext/tstat, which add friction and noise across the line of centers to those of dpd.cl.
// With the projection P onto the plane across the unit vector n, and w = 1 - r / r_c:
//   F = A w n - gamma w^2s (n . v) n - gamma_T w^2t P v + (sigma w^s (n . xi) n + sigma_T w^t P xi) / sqrt(dt)
// xi holds three Gaussian random numbers of unit variance, and has opposite signs for the two particles. The energy and
// the units are those of dpd.cl.
// Junghans, Praprotnik, Kremer, Soft Matter, 4, 156 (2008).
#pragma once

#include "potentials/fluids/encounter.cl"

PAIR_PARAMETERS(ExtendedDpd) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) A, gamma, sigma, gamma_T, sigma_T;
  real s, t;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{}.with_velocities();
#endif
};

#ifdef DEVICE
#define HAS_SIDE_FORCE 1
#define LONG_FORMULA

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (!have_direction(pair)) return pair_term_of(0, 0);
  const real inverse_r = reciprocal_root(pair.r_squared), cutoff = sqrt(p.cutoff_squared);
  const real w = fmax(1 - pair.r_squared * inverse_r * reciprocal(cutoff), REAL(0.0));
  const real w_along = pow(w, p.s), w_across = pow(w, p.t);
  const real3 n = real3_times(inverse_r, pair.separation),
              v = real3_plus(pair.center.velocity, -1, pair.neighbor.velocity);

  const RandomWords words = random_words_of(pair);
  const Gaussians some = gaussians_from(words.a, words.b);
  const real sign = (pair.center.id > pair.neighbor.id) - (pair.center.id < pair.neighbor.id);
  // The noise of a special pair goes with the root of its weight, so that its temperature stays.
  const real3 xi = real3_times(sign * pair.noise.scale * (pair.weight == 1 ? 1 : reciprocal_root(pair.weight)),
                               make_real3(some.first, some.second, gaussians_from(words.c, words.d).first));

  const real along = p.A * w + w_along * (p.sigma * real3_dot(n, xi) - p.gamma * w_along * real3_dot(n, v));
  const real3 unprojected = real3_plus(real3_times(p.sigma_T * w_across, xi), -p.gamma_T * w_across * w_across, v);
  PairTerm term = pair_term_of(p.A * cutoff * w * w / 2, along * inverse_r);
  term.side_force = real3_plus(unprojected, -real3_dot(n, unprojected), n);
  return term;
}
#endif
