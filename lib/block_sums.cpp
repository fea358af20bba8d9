#include "lib/block_sums.h"

#include <algorithm>
#include <limits>

namespace mdaccel {
namespace {

// Up to here, copying every block's results is quicker than another launch.
constexpr std::size_t most_values_for_the_host = 2048;
constexpr std::size_t blocks_per_slice = 1024;
constexpr std::size_t most_slices = 64;

}  // namespace

Buffer& BlockSums::prepare(std::size_t threads, int columns, unsigned maxima) {
  blocks_ = context_.blocks_for(threads);
  columns_ = columns;
  maxima_ = maxima;
  is_float_ = context_.format().precision == Precision::single;
  results_.clear();
  context_.device().reserve(by_block_, blocks_ * columns * context_.format().accum_bytes());
  return by_block_;
}

const std::vector<double>& BlockSums::read() {
  if (!results_.empty()) return results_;
  const bool on_device = blocks_ * columns_ > most_values_for_the_host;
  const std::size_t rows = on_device ? std::clamp<std::size_t>(blocks_ / blocks_per_slice, 1, most_slices) : blocks_;
  if (on_device) {
    context_.device().reserve(combined_, rows * columns_ * sizeof(double));
    context_.unitless_kernel("combine_blocks", "kernels/combine_blocks.cl")(
        {rows * columns_ * context_.block_size()}, static_cast<int>(blocks_), static_cast<int>(rows), maxima_,
        by_block_, combined_);
  }
  const std::vector<double> values =
      context_.read_numbers(on_device ? combined_ : by_block_, rows * columns_, is_float_);
  for (int column = 0; column < columns_; ++column) {
    const bool is_maximum = (maxima_ >> column & 1) != 0;
    double result = is_maximum ? -std::numeric_limits<double>::infinity() : 0;
    for (std::size_t k = column * rows; k < (column + 1) * rows; ++k) {
      result = is_maximum ? std::max(result, values[k]) : result + values[k];
    }
    results_.push_back(result);
  }
  return results_;
}

}  // namespace mdaccel
