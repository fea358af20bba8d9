#include "lib/core/block_sums.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// Up to here, copying every block's results is quicker than another launch.
constexpr std::size_t most_values_for_the_host = 2048;
constexpr std::size_t blocks_per_slice = 1024;
constexpr std::size_t most_slices = 32;
constexpr std::size_t most_rows_for_one_block = 4096;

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
  if (!results_.empty()) return results_;
  if (blocks_ * columns_ <= most_values_for_the_host) {
    finish_on_host(context_.read_numbers(by_block_, blocks_ * columns_, is_float_).data(), blocks_);
  } else {
    send_with_status();
    take_from_status();
  }
  return results_;
}

double BlockSums::result(int column) {
  const double value = read().at(column);
  // Callers divide by sums, and skip work if they are 0.
  if (context_.is_rehearsing()) return 1;
  // A maximum over no atoms is rightly infinite.
  if (is_float_ && (maxima_ >> column & 1) == 0) check_float_sum(value);
  return value;
}

void BlockSums::check_float_sum(double sum) {
  if (!std::isfinite(sum))
    throw Error("a sum over the atoms is too large for single precision, or not a number; use mixed precision");
}

BlockSums::Rows BlockSums::for_one_block() {
  if (blocks_ <= most_rows_for_one_block) return {by_block_, static_cast<int>(blocks_)};
  context_.device().reserve(combined_, slices() * columns_ * sizeof(double));
  combine(combined_, 0);
  return {combined_, static_cast<int>(slices())};
}

void BlockSums::send_with_status() {
  sent_.emplace(context_.status(), slices() * columns_ * sizeof(double));
  combine(context_.status().for_writing(), offsetof(Status, scalars) + sent_->offset());
}

void BlockSums::take_from_status() {
  std::vector<double> values(slices() * columns_);
  const std::byte* bytes = sent_.value().bytes();
  if (is_float_) {
    std::copy_n(reinterpret_cast<const float*>(bytes), values.size(), values.begin());
  } else {
    std::memcpy(values.data(), bytes, values.size() * sizeof(double));
  }
  sent_.reset();
  finish_on_host(values.data(), slices());
}

std::size_t BlockSums::slices() const {
  return blocks_ == 0 ? 0 : std::clamp<std::size_t>(blocks_ / blocks_per_slice, 1, most_slices);
}

void BlockSums::combine(Buffer& results, std::size_t start) {
  context_.unitless_kernel("combine_blocks", "kernels/core/combine_blocks.cl")(
      {slices() * columns_ * context_.block_size()}, static_cast<int>(blocks_), static_cast<int>(slices()), maxima_,
      static_cast<int>(start / (is_float_ ? sizeof(float) : sizeof(double))), by_block_, results);
}

void BlockSums::finish_on_host(const double* values, std::size_t rows) {
  if (context_.device().is_on_standby()) rows = 0;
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
