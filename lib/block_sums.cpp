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
  if (results_.empty()) read_together({this});
  return results_;
}

void BlockSums::read_together(const std::vector<BlockSums*>& all) {
  std::vector<geryon::Device::Download> downloads(all.size());
  std::transform(all.begin(), all.end(), downloads.begin(), [](BlockSums* sums) { return sums->request(); });
  if (!all.empty()) all.front()->context_.device().download(downloads);
  for (BlockSums* sums : all) sums->finish_on_host();
}

geryon::Device::Download BlockSums::request() {
  const bool on_device = blocks_ * columns_ > most_values_for_the_host;
  const std::size_t rows = on_device ? std::clamp<std::size_t>(blocks_ / blocks_per_slice, 1, most_slices) : blocks_;
  if (on_device) {
    context_.device().reserve(combined_, rows * columns_ * sizeof(double));
    context_.unitless_kernel("combine_blocks", "kernels/combine_blocks.cl")(
        {rows * columns_ * context_.block_size()}, static_cast<int>(blocks_), static_cast<int>(rows), maxima_,
        by_block_, combined_);
  }
  const Buffer* source = on_device ? &combined_ : &by_block_;
  doubles_.resize(rows * columns_);
  floats_.resize(is_float_ ? doubles_.size() : 0);
  if (is_float_) return {floats_.data(), source, floats_.size() * sizeof(float)};
  return {doubles_.data(), source, doubles_.size() * sizeof(double)};
}

void BlockSums::finish_on_host() {
  std::copy(floats_.begin(), floats_.end(), doubles_.begin());
  const std::size_t rows = doubles_.size() / std::max(columns_, 1);
  results_.clear();
  for (int column = 0; column < columns_; ++column) {
    const bool is_maximum = (maxima_ >> column & 1) != 0;
    double result = is_maximum ? -std::numeric_limits<double>::infinity() : 0;
    for (std::size_t k = column * rows; k < (column + 1) * rows; ++k) {
      result = is_maximum ? std::max(result, doubles_[k]) : result + doubles_[k];
    }
    results_.push_back(result);
  }
}

}  // namespace mdaccel
