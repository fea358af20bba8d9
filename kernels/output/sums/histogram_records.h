// What the host and the kernels share about histograms of per-atom values.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// A row has the bins, and then these: the weight that no bin has taken, minus the least value, and the greatest.
enum { HISTOGRAM_MISSING, HISTOGRAM_LEAST, HISTOGRAM_GREATEST, HISTOGRAM_EXTRAS };

// A value outside the range goes to no bin, to the bin at that end, or to one more bin beyond it.
enum { BEYOND_IGNORE, BEYOND_END, BEYOND_EXTRA };

SHARED_STRUCT(HistogramLaunch) {
  accum low, high, inverse_width;
  int bins, beyond;
  // Each atom has `columns` values, or one value and then its weight.
  int atoms, columns, is_weighted, group_bits;
  int starts_over, slot;
};

END_SHARED
