#pragma once

#include <vector>

#include "lib/context.h"

namespace mdaccel {

/// The sums and maxima that one launch leaves through store_block_results.
class BlockSums {
 public:
  explicit BlockSums(Context& context) : context_(context) {}

  /// Makes room for a launch of `threads`, and forgets the last one.
  Buffer& prepare(std::size_t threads, int columns, unsigned maxima = 0);
  /// Waits for the launch, the first time.
  const std::vector<double>& read();

 private:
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
