// Functions tabulated as one cubic per interval, on a uniform grid from 0. A look-up is a single load.
#pragma once

#include "kernels/core/precision.h"

typedef struct {
  int interval;
  real fraction;
} TablePlace;

// Returns the interval of an argument, and the fraction t within it. `steps` is the argument over the grid's spacing.
// Below the grid the first cubic continues; above it the last value and slope hold.
DEVICE TablePlace table_place(const real steps, const int intervals) {
  const real start = fmin(fmax(floor(steps), REAL(0.0)), (real)(intervals - 1));
  const TablePlace place = {(int)start, fmin(steps - start, REAL(1.0))};
  return place;
}

// Returns a function's value, and its slope per grid step. An entry holds the coefficients of 1, t, t^2 and t^3.
DEVICE Dual look_up(GLOBAL const real4* tables, const int start, const TablePlace place) {
  const real4 c = tables[start + place.interval];
  const real t = place.fraction;
  const real quadratic = c.w * t + c.z, linear = quadratic * t + c.y;
  return make_dual(linear * t + c.x, (c.w * t + quadratic) * t + linear);
}
