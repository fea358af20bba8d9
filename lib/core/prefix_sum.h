#pragma once

#include "lib/core/context.h"

namespace mdaccel {

/// Computes exclusive prefix sums of ints on the device.
class PrefixSum {
 public:
  explicit PrefixSum(Context& context) : context_(context) {}

  /// Queues sums[i] = values[0] + ... + values[i - 1] for each i below `count`, and makes room for them.
  void operator()(int count, const Buffer& values, Buffer& sums) {
    const std::size_t threads = (count + SCAN_SPAN - 1) / SCAN_SPAN;
    context_.device().reserve(block_totals_, context_.blocks_for(threads) * sizeof(int));
    context_.device().reserve(sums, count * sizeof(int));
    context_.integer_kernel("sum_blocks", "kernels/core/scan.cl")({threads, 4.0 * count}, count, values, block_totals_);
    context_.integer_kernel("scan_blocks", "kernels/core/scan.cl")({threads, 8.0 * count}, count, values, block_totals_,
                                                                   sums);
  }

 private:
  Context& context_;
  Buffer block_totals_;
};

}  // namespace mdaccel
