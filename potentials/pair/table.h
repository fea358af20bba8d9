// A pair potential given as tables over the squared distance.
#pragma once

#include <vector>

#include "mdaccel/potentials.h"
#include "potentials/pair/spline.h"

namespace mdaccel {

struct PairTable {
  /// A closer pair is an error.
  double inner_squared = 0;
  /// Of equal intervals.
  double step = 0;
  Spline energy;
  Spline force_over_r;

  /// For intervals that are chosen by the bits of the squared distance as a float.
  int bit_mask = 0;
  int bit_shift = 0;
  std::vector<double> starts;
  std::vector<double> inverse_widths;
};

struct TabulatedPair {
  double cutoff = 0;
  int table = 0;
};

Potential tabulated(std::vector<TabulatedPair> pairs, std::vector<PairTable> tables);

}  // namespace mdaccel
