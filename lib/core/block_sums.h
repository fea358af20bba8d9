#pragma once

#include <vector>

#include "lib/core/context.h"

namespace mdaccel {

/// Finishes the sums and maxima that one launch leaves, block by block, through store_block_results.
class BlockSums {
 public:
  explicit BlockSums(Context& context) : context_(context) {}

  /// Forgets the last launch, and returns the buffer for one of `threads` threads with `columns` results. A column is a
  /// sum, unless its bit in `maxima` is set.
  Buffer& prepare(std::size_t threads, int columns, unsigned maxima = 0);
  /// Returns this rank's result for each column. The first call waits for the launch.
  const std::vector<double>& read();
  /// Returns this rank's result for one column. Throws if a sum has overflowed a float.
  double result(int column);
  /// Fetches the results of several launches with one wait. They must share their context.
  static void read_together(const std::vector<BlockSums*>& all);

 private:
  std::size_t slices() const;
  void combine(Buffer& results, std::size_t start);
  /// Reduces `values`, which holds `rows` numbers for each column, to the results.
  void finish_on_host(const double* values, std::size_t rows);

  Context& context_;
  Buffer by_block_;
  Buffer combined_;
  std::size_t blocks_ = 0;
  int columns_ = 0;
  unsigned maxima_ = 0;
  bool is_float_ = false;
  std::vector<double> results_;
};

}  // namespace mdaccel
