// What the potentials of dissipative and smoothed particles share.
#pragma once

#ifdef DEVICE
#include "kernels/core/philox.h"

// The relative velocity times the separation: negative while the two approach.
DEVICE real recession_of(const Pair pair) {
  return real3_dot(real3_plus(pair.center.velocity, -1, pair.neighbor.velocity), pair.separation);
}

typedef struct {
  real first, second;
} Gaussians;

// Both atoms of a pair draw the same numbers, which are independent of all other pairs' and steps'.
DEVICE Gaussians gaussians_of(const Pair pair) {
  const RandomWords counter = {(uint)min(pair.center.id, pair.neighbor.id), (uint)max(pair.center.id, pair.neighbor.id),
                               pair.noise.step_low, pair.noise.step_high};
  const RandomWords words = philox(counter, pair.noise.seed, 0x647064u);
  // Box and Muller's method. Floats do for noise in every precision.
  const float size = sqrt(-2 * log(((float)words.a + 0.5f) * 0x1p-32f)), turns = (float)(int)words.b * 0x1p-31f;
  const Gaussians result = {size * cospi(turns), size * sinpi(turns)};
  return result;
}

// LAMMPS leaves out dissipative particles that are less than 1e-10 apart, since they have no direction.
DEVICE bool have_direction(const Pair pair) {
  return pair.r_squared > 0 && pair.r_squared * LENGTH_UNIT >= REAL(1e-20) / LENGTH_UNIT;
}

// Friction and noise along the line of centers, both of which fade with `reach`.
DEVICE real thermostat_force(const real friction, const real amplitude, const real reach, const real speed,
                             const real gaussian, const Pair pair) {
  return reach * (amplitude * pair.noise.scale * gaussian - friction * reach * speed);
}
#else
namespace mdaccel::formulas {

/// Small differences of `fine` count, so it takes two numbers: what a float holds of it, and the rest.
inline ExtraValues with_fine_extra(double fine, double other) {
  const double leading = static_cast<float>(fine);
  return {leading, fine - leading, other};
}

}  // namespace mdaccel::formulas
#endif
