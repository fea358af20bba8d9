#include "lib/core/block_sums.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/core/error.h"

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
  check_order(columns_ > 0, "sums are read after a launch that makes them");
  if (results_.empty()) read_together({this});
  return results_;
}

double BlockSums::result(int column) {
  const double value = read().at(column);
  // A maximum over no atoms is rightly infinite.
  if (is_float_ && (maxima_ >> column & 1) == 0 && !std::isfinite(value))
    throw Error("a sum over the atoms is too large for single precision, or not a number; use mixed precision");
  return value;
}

void BlockSums::read_together(const std::vector<BlockSums*>& all) {
  if (all.empty()) return;
  BlockSums& first = *all.front();
  Context& context = first.context_;
  if (all.size() == 1 && first.blocks_ * first.columns_ <= most_values_for_the_host) {
    return first.finish_on_host(
        context.read_numbers(first.by_block_, first.blocks_ * first.columns_, first.is_float_).data(), first.blocks_);
  }
  // All go through one buffer, since a copy costs more than a launch.
  std::vector<std::size_t> starts{0};
  for (const BlockSums* sums : all) starts.push_back(starts.back() + sums->slices() * sums->columns_);
  context.device().reserve(first.combined_, starts.back() * sizeof(double));
  for (std::size_t k = 0; k < all.size(); ++k) all[k]->combine(first.combined_, starts[k]);
  const std::vector<double> values = context.read_numbers(first.combined_, starts.back(), first.is_float_);
  for (std::size_t k = 0; k < all.size(); ++k) all[k]->finish_on_host(values.data() + starts[k], all[k]->slices());
}

std::size_t BlockSums::slices() const {
  return blocks_ == 0 ? 0 : std::clamp<std::size_t>(blocks_ / blocks_per_slice, 1, most_slices);
}

void BlockSums::combine(Buffer& results, std::size_t start) {
  context_.unitless_kernel("combine_blocks", "kernels/core/combine_blocks.cl")(
      {slices() * columns_ * context_.block_size()}, static_cast<int>(blocks_), static_cast<int>(slices()), maxima_,
      static_cast<int>(start), by_block_, results);
}

void BlockSums::finish_on_host(const double* values, std::size_t rows) {
  results_.clear();
  for (int column = 0; column < columns_; ++column) {
    const bool is_maximum = (maxima_ >> column & 1) != 0;
    double result = is_maximum ? -std::numeric_limits<double>::infinity() : 0;
    for (std::size_t k = column * rows; k < (column + 1) * rows; ++k) {
      result = is_maximum ? std::max(result, values[k]) : result + values[k];
    }
    results_.push_back(result);
  }
}

}  // namespace mdaccel
