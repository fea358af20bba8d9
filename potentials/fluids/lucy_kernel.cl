// Lucy's smoothing kernel of range h, whose slope over r is -steepness (1 - r / h)^2.
#pragma once

#include "potentials/fluids/encounter.cl"

#ifdef DEVICE
DEVICE real lucy_fade(const real range_squared, const Pair pair) {
  const real rest = 1 - sqrt(pair.r_squared / range_squared);
  return rest * rest;
}
#else
namespace mdaccel::formulas {

inline double lucy_steepness(double range, int dimensions) {
  return (dimensions == 3 ? 315.0 / 4 : 60.0) / M_PI / std::pow(range, dimensions + 2);
}

}  // namespace mdaccel::formulas
#endif
