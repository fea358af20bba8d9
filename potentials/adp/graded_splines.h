#pragma once

#include <vector>

#include "potentials/pair/spline.h"

namespace mdaccel {

/// Holds splines over one range in the form of graded_table.cl.
///
/// Files have thousands of samples, so a GPU's fastest cache cannot hold their tables. But where the functions are
/// smooth, one cubic stands for many of the file's to within a float's rounding.
struct GradedSplines {
  /// Merges the intervals of splines that all have the same number of them. Values and slopes keep within `tolerance`
  /// times their largest magnitude further out, or in the outer half of the range. Both stay continuous.
  GradedSplines(std::vector<Spline> originals, double tolerance);

  /// The range ends with a whole cell, so it starts this far into the first.
  double start;
  std::size_t cells;
  /// From this cell on, each is one interval.
  std::size_t first_plain = 0;
  /// This has an entry for each cell and one for the end, and is padded to whole records of four.
  std::vector<double> index;
  /// These are in the order of the originals.
  std::vector<Spline> splines;
};

}  // namespace mdaccel
