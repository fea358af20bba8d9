// Lucy's smoothing kernel W of range h, which the SPH styles share:
//   (dW/dr) / r = -steepness (1 - r / h)^2
#pragma once

#include "potentials/fluids/encounter.cl"

#ifdef DEVICE
// Returns (1 - r / h)^2, given h^2.
DEVICE real lucy_fade(const real range_squared, const Pair pair) {
  const real rest = 1 - sqrt(pair.r_squared / range_squared);
  return rest * rest;
}
#else
namespace mdaccel::formulas {

/// Returns the steepness that normalizes W, in length^-(dimensions + 2).
inline double lucy_steepness(double range, int dimensions) {
  return (dimensions == 3 ? 315.0 / 4 : 60.0) / M_PI / std::pow(range, dimensions + 2);
}

}  // namespace mdaccel::formulas
#endif
