// Operations that count a streaming velocity as bias.
#pragma once

// The velocity along `velocity_axis` goes from `first` to `last` over the `length` from `start` on, along `axis`.
SHARED_STRUCT(BiasByRamp) {
  coord start;
  accum length, first, last;
  int axis, velocity_axis;
};

SHARED_STRUCT(BiasByProfile) { int axes, bins; };

#ifdef DEVICE

#include "kernels/ops/baths/profile_bins.h"

DEVICE void bias_by_ramp(const BiasByRamp p, Atom* atom) {
  const accum height = component(displacement(make_coord3(p.start, p.start, p.start), atom->position), p.axis);
  const accum fraction = fmin(fmax(height / p.length, ACCUM(0.0)), ACCUM(1.0));
  atom->bias = along_axis(p.velocity_axis, p.first + fraction * (p.last - p.first));
}

// Leaves the atom's bin in the tally. The array holds ints.
DEVICE void recall_bin(Atom* atom, GLOBAL accum* bin_of_atom) {
  atom->tally[0] = ((GLOBAL int*)bin_of_atom)[atom->host_index];
}

// Counts the velocity of that bin's center of mass as bias, along `axes`. An atom that has come since the bins were
// filled may have any number for its bin.
DEVICE void bias_by_profile(const BiasByProfile p, Atom* atom, GLOBAL accum* sums_of_bins) {
  GLOBAL const accum* sums = sums_of_bins + (int64)PROFILE_COLUMNS * min(max((int)atom->tally[0], 0), p.bins - 1);
  const accum mass = sums[PROFILE_MASS];
  if (mass > 0) atom->bias = on_axes(p.axes, make_accum3(sums[0] / mass, sums[1] / mass, sums[2] / mass), atom->bias);
}

#endif
