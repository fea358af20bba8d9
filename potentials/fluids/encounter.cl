// The relative motion, noise and thermostat that the potentials of dissipative and smoothed particles share.
#pragma once

#ifdef DEVICE
#include "kernels/core/philox.h"

// Returns the relative velocity dotted with the separation, which is negative while the two approach.
DEVICE real v_dot_r(const Pair pair) {
  return real3_dot(real3_plus(pair.center.velocity, -1, pair.neighbor.velocity), pair.separation);
}

// Holds two independent Gaussian random numbers of unit variance.
typedef struct {
  real first, second;
} Gaussians;

// Draws the pair's bits for this step. Both atoms draw the same ones, which are independent of all other pairs' and
// steps'.
DEVICE RandomWords random_words_of(const Pair pair) {
  const RandomWords counter = {(uint)min(pair.center.id, pair.neighbor.id), (uint)max(pair.center.id, pair.neighbor.id),
                               pair.noise.step_low, pair.noise.step_high};
  return philox(counter, pair.noise.seed, 0x647064u);
}

// This is Box and Muller's method. Floats do for noise in every precision, and so do the card's quick functions.
DEVICE Gaussians gaussians_from(const uint a, const uint b) {
  const float uniform = ((float)a + 0.5f) * 0x1p-32f, half_turns = (float)(int)b * 0x1p-31f;
#if INLINE_PTX
  const float angle = (float)PI * half_turns, minus_twice_log_of_2 = -1.38629436f;
  float logarithm, size, cosine, sine;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(uniform));
  // Just below 1, that logarithm may have the wrong sign.
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(size) : "f"(fabs(minus_twice_log_of_2 * logarithm)));
  asm("cos.approx.ftz.f32 %0, %1;" : "=f"(cosine) : "f"(angle));
  asm("sin.approx.ftz.f32 %0, %1;" : "=f"(sine) : "f"(angle));
#else
  const float size = sqrt(-2 * log(uniform)), cosine = cospi(half_turns), sine = sinpi(half_turns);
#endif
  const Gaussians result = {size * cosine, size * sine};
  return result;
}

DEVICE Gaussians gaussians_of(const Pair pair) {
  const RandomWords words = random_words_of(pair);
  return gaussians_from(words.a, words.b);
}

// Returns false for particles less than 1e-10 apart, which LAMMPS leaves out since they have no direction.
DEVICE bool have_direction(const Pair pair) {
  return pair.r_squared > 0 && pair.r_squared * LENGTH_UNIT >= REAL(1e-20) / LENGTH_UNIT;
}

// Returns the random and dissipative forces along the line of centers, sigma w xi / sqrt(dt) - gamma w^2 speed.
DEVICE real thermostat_force(const real gamma, const real sigma, const real w, const real speed, const real gaussian,
                             const Pair pair) {
  return w * (sigma * pair.noise.scale * gaussian - gamma * w * speed);
}
#else
namespace mdaccel::formulas {

/// Packs two values as extra data. Small differences of `fine` count, so it takes the first two numbers: what a float
/// holds of it, and the rest.
inline ExtraValues with_fine_extra(double fine, double other) {
  const double leading = static_cast<float>(fine);
  return {leading, fine - leading, other};
}

}  // namespace mdaccel::formulas
#endif
