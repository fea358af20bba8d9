// The reductions that use shuffles, with both widths of a wavefront.
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

// Under OpenCL, local memory stands in for a shuffle of any width. A lane beyond the wavefront gives NaN.
constexpr const char* imitated_shuffle =
    "(block_barrier(), scratch[BLOCK_SIZE + local_index()] = (value), block_barrier(), "
    "(lane_mask) < SIMD_LANES ? scratch[BLOCK_SIZE + (local_index() ^ (lane_mask))] : NAN)";

constexpr int columns = 7;
constexpr const char* reductions = R"(
KERNEL reduce(GLOBAL accum* out) {
  LOCAL_ARRAY accum scratch[2 * BLOCK_SIZE];
  const int thread = local_index();
  accum values[7];
  for (int k = 0; k < 7; ++k) values[k] = (k + 1) * thread;
  store_block_results(values, 7, 0, out, scratch);
  store_block_results(values, 2, 1, out + 7, scratch);
  const accum of_eight = lane_sum(thread, 8, scratch), of_block = lane_sum(thread, BLOCK_SIZE, scratch);
  if (thread == BLOCK_SIZE - 8) out[9] = of_eight;
  if (thread == 0) out[10] = of_block;
})";

class Shuffles : public OnTarget {};

TEST_P(Shuffles, ReduceBlocksOfAnySizeWithEitherWidth) {
  Context context(choose_device(GetParam().request()), {});
  geryon::Device& device = context.device();
  const bool imitates = GetParam().api == Api::opencl;
  for (const auto& [lanes, threads] : {std::pair{64, 256}, {64, 64}, {64, 32}, {32, 256}}) {
    geryon::Defines defines = context.defines();
    defines["BLOCK_SIZE"] = std::to_string(threads);
    if (imitates) {
      defines["SIMD_LANES"] = std::to_string(lanes);
      defines["HAS_SHUFFLES"] = "1";
      defines["INLINE_PTX"] = "0";
      defines["lane_xor(value, lane_mask)"] = imitated_shuffle;
    }
    const double sum = threads * (threads - 1) / 2.0;
    std::vector<double> expected(columns);
    for (int k = 0; k < columns; ++k) expected[k] = (k + 1) * sum;
    expected.insert(expected.end(), {threads - 1.0, 2 * sum, 8.0 * threads - 36, sum});

    const Buffer out = device.allocate(expected.size() * context.format().accum_bytes());
    device.kernel(kernel_source(defines, {"kernels/core/lanes.h"}) + reductions, "reduce", threads)({1}, out);
    EXPECT_EQ(context.read_numbers(out, expected.size(), GetParam().precision == Precision::single), expected)
        << lanes << " lanes, " << threads << " threads";
  }
}

MDACCEL_INSTANTIATE(Shuffles, Precision::mixed, Precision::single);

}  // namespace
}  // namespace mdaccel::test
