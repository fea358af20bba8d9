// A cubic spline on equal intervals that continues as a straight line at either end; see extended_spline.h.
#pragma once

// The argument x lies x steps_per_unit + whole_offset + offset intervals past the first knot. `steps_remainder` is what
// rounding took from steps_per_unit. The records, from `first` on, are the line below, the cubics, and the line above.
SHARED_STRUCT(SplineGrid) {
  real steps_per_unit, steps_remainder, whole_offset, offset;
  int intervals, first;
};

#ifdef DEVICE
#include "kernels/forces/pair/cubic_table.h"

// Returns the spline's value and slope at x + remainder. Splines through a few knots bend sharply, so the place within
// the interval is found without the rounding of larger numbers.
DEVICE Dual spline_at(const SplineGrid grid, const real x, const real remainder, GLOBAL const real4* tables) {
  const real rest = fma(x, grid.steps_remainder, fma(remainder, grid.steps_per_unit, grid.offset));
  const real steps = fma(x, grid.steps_per_unit, grid.whole_offset) + rest;
  const real whole = fmin(fmax(floor(steps), REAL(-1.0)), (real)grid.intervals);
  const TablePlace place = {(int)whole + 1, fma(x, grid.steps_per_unit, grid.whole_offset - whole) + rest};
  const Dual found = look_up(tables, grid.first, place);
  return make_dual(found.value, found.slope * grid.steps_per_unit);
}

DEVICE Dual spline_of_distance(const SplineGrid grid, const Length r, GLOBAL const real4* tables) {
  return spline_at(grid, r.value, r.remainder, tables);
}
#endif
