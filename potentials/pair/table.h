// A pair potential given as tables over the squared distance.
#pragma once

#include <vector>

#include "mdaccel/potentials.h"
#include "potentials/pair/spline.h"

namespace mdaccel {

/// Holds one table over r^2, in the host's units.
struct PairTable {
  /// The table starts at this r^2, and a closer pair is an error.
  double inner_squared = 0;
  /// This is the width in r^2 of equal intervals.
  double step = 0;
  Spline energy;
  Spline force_over_r;

  /// These describe a bitmap table, whose intervals are chosen by the bits of r^2 as a float. A mask of 0 means equal
  /// intervals.
  int bit_mask = 0;
  int bit_shift = 0;
  std::vector<double> starts;
  std::vector<double> inverse_widths;
};

/// Holds the cutoff of one pair of types, and the index of its table.
struct TabulatedPair {
  double cutoff = 0;
  int table = 0;
};

/// Returns the potential for a square matrix of pairs of types, given row by row.
Potential tabulated(std::vector<TabulatedPair> pairs, std::vector<PairTable> tables);

}  // namespace mdaccel
