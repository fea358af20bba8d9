#pragma once

#include <optional>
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
  /// Throws if a sum of floats has overflowed.
  static void check_float_sum(double sum);
  /// Forgets the last launch, because another has been recorded.
  void expect_launch() { results_.clear(); }
  /// Returns the number of columns of the last launch.
  int columns() const { return columns_; }
  /// Returns whether the host has yet to fetch the results.
  bool is_unread() const { return results_.empty(); }

  /// Holds results that are still to be reduced on the device: `rows` numbers for each column, column by column.
  struct Rows {
    const Buffer& values;
    int rows;
  };
  /// Returns the results for a kernel of one block. If they are too many for that, a launch condenses them first.
  Rows for_one_block();

  /// Queues the condensing of the results into the Status, so that they come to the host with it.
  void send_with_status();
  /// Takes the results that send_with_status has sent.
  void take_from_status();

 private:
  std::size_t slices() const;
  /// Leaves `slices()` numbers for each column in `results`, from the byte `start` on.
  void combine(Buffer& results, std::size_t start);
  /// Reduces `values`, which holds `rows` numbers for each column, to the results.
  void finish_on_host(const double* values, std::size_t rows);

  Context& context_;
  Buffer by_block_;
  Buffer combined_;
  std::optional<Scalars> sent_;
  std::size_t blocks_ = 0;
  int columns_ = 0;
  unsigned maxima_ = 0;
  bool is_float_ = false;
  std::vector<double> results_;
};

}  // namespace mdaccel
