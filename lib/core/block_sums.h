#pragma once

#include <vector>

#include "lib/core/context.h"

namespace mdaccel {

/// The sums and maxima that one launch leaves through store_block_results.
class BlockSums {
 public:
  explicit BlockSums(Context& context) : context_(context) {}

  /// Makes room for a launch of `threads`, and forgets the last one.
  Buffer& prepare(std::size_t threads, int columns, unsigned maxima = 0);
  /// Waits for the launch, the first time.
  const std::vector<double>& read();
  /// One of those values. It throws if a sum has overflowed a float.
  double result(int column);
  /// Does so for several with one wait. They must share their context.
  static void read_together(const std::vector<BlockSums*>& all);

 private:
  std::size_t slices() const;
  void combine(Buffer& results, std::size_t start);
  /// `values` holds `rows` numbers for each column.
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
