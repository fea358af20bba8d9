#include <cmath>
#include <numeric>

#include "lib/core/block_sums.h"
#include "lib/core/prefix_sum.h"
#include "lib/forces/pair/pair_potential.h"
#include "tests/support/device_function.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

class DeviceFunction : public OnTarget {
 protected:
  Context context_{choose_device(GetParam().request())};
};

TEST_P(DeviceFunction, LaneSumsAddEachGroup) {
  const std::string body = R"(
    const accum of_four = lane_sum(local_index(), 4, scratch);
    const accum of_block = lane_sum(local_index(), BLOCK_SIZE, scratch);
    if (local_index() == 8) out[0] = of_four;
    if (local_index() == 0) out[1] = of_block;)";
  for (const char* profile : {"nvidia", "amd", "generic"}) {
    Tuning tuning;
    tuning.profile = geryon::profile_named(profile);
    Context context(choose_device(GetParam().request()), tuning);
    const int threads = context.block_size();
    EXPECT_THAT(run_on_device(context, {"kernels/core/lanes.h"}, body, {}, 2),
                ElementsAre(38, threads * (threads - 1) / 2))
        << profile;
  }
}

TEST_P(DeviceFunction, ASeparationIsAsGoodFarFromTheOriginAndAcrossTheWrap) {
  const std::string body = R"(
    if (local_index() >= 3) return;
    const coord3 a = {to_coord(in[local_index()]), 0, 0}, b = {a.x - to_coord(in[3]), 0, 0};
    out[local_index()] = separation(make_postype(a, 0), make_postype(b, 0)).x;)";
  const double gap = 1.2345678F;
  EXPECT_THAT(run_on_device(context_, {"kernels/atoms/postype.h"}, body, {0.5, 32.25, -3e6, gap}, 3),
              testing::Each(DoubleNear(gap, 1.3e-7)));
}

TEST_P(DeviceFunction, APackedForceKeepsTheRangeAndNineDigitsOfASum) {
  const std::string body = R"(
    if (local_index() >= 2) return;
    const int k = 3 * local_index();
    const accum3 force = unpack_force(pack_force(make_accum3(in[k], in[k + 1], in[k + 2])));
    out[k] = force.x, out[k + 1] = force.y, out[k + 2] = force.z;)";
  const bool has_floats = context_.format().precision == Precision::single;
  const double scale = has_floats ? 1e30 : 1e300;
  const auto near = [&](double value) { return DoubleNear(value, std::abs(value) * (has_floats ? 6e-8 : 1e-9)); };
  EXPECT_THAT(run_on_device(context_, {"kernels/forces/bonded/packed_force.h"}, body,
                            {M_PI, -M_E * scale, M_SQRT2 / scale, 0, NAN, -INFINITY}, 6),
              ElementsAre(near(M_PI), near(-M_E * scale), near(M_SQRT2 / scale), 0, testing::IsNan(), -INFINITY));
}

TEST_P(DeviceFunction, ATableGivesValueAndSlopeAndHoldsAtItsEnd) {
  const std::string body = R"(
    if (local_index() >= 2) return;
    const Dual found = look_up((GLOBAL const real4*)blob, 0, table_place(in[local_index()], 2));
    out[2 * local_index()] = found.value;
    out[2 * local_index() + 1] = found.slope;)";
  const KernelParams table = context_.format().reals({9, 9, 9, 9, 1, 2, 3, 4});
  EXPECT_THAT(run_on_device(context_, {"kernels/forces/pair/cubic_table.h"}, body, {1.5, 77}, 4, table),
              ElementsAre(3.25, 8, 10, 20));
}

TEST_P(DeviceFunction, LennardJonesHasItsZeroAndItsMinimum) {
  const std::string body = R"(
    if (local_index() >= 2) return;
    const Pair pair = {in[local_index()]};
    const PairTerm term = pair_term(*(GLOBAL const PairParameters*)blob, pair);
    out[2 * local_index()] = term.energy;
    out[2 * local_index() + 1] = term.force_over_r;)";
  const Potential potential = lennard_jones({{0.5, 1.5, 4, 0}});
  const double error = GetParam().tolerance();
  EXPECT_THAT(run_on_device(context_, {"kernels/forces/pair/pair_formula.h", potential->formula()}, body,
                            {2.25, 2.25 * std::cbrt(2)}, 4, potential->pair_parameters(0, 0, context_.format())),
              ElementsAre(DoubleNear(0, error), DoubleNear(24 * 0.5 / 2.25, error), DoubleNear(-0.5, error),
                          DoubleNear(0, error)));
}

// The known answers that come with Random123.
TEST_P(DeviceFunction, PhiloxGivesThePublishedVectors) {
  const std::string body = R"(
    if (local_index() != 0) return;
    const RandomWords counter = {blob[0].x, blob[0].y, blob[0].z, blob[0].w};
    const RandomWords words = philox(counter, blob[1].x, blob[1].y);
    const uint all[4] = {words.a, words.b, words.c, words.d};
    for (int k = 0; k < 4; ++k) out[2 * k] = all[k] >> 16, out[2 * k + 1] = all[k] & 0xffff;)";
  const auto draw = [&](const std::array<std::uint32_t, 8>& counter_and_key) {
    const auto* bytes = reinterpret_cast<const std::byte*>(counter_and_key.data());
    const auto halves = run_on_device(context_, {"kernels/core/precision.h", "kernels/core/philox.h"}, body, {}, 8,
                                      KernelParams(bytes, bytes + sizeof(counter_and_key)));
    std::vector<std::uint32_t> words(4);
    for (int k = 0; k < 4; ++k) words[k] = static_cast<std::uint32_t>(65536 * halves[2 * k] + halves[2 * k + 1]);
    return words;
  };
  EXPECT_THAT(draw({}), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(draw({~0U, ~0U, ~0U, ~0U, ~0U, ~0U}), ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(draw({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0}),
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST_P(DeviceFunction, ManyBlocksAreCombinedOnTheDevice) {
  constexpr int blocks = 3000;
  std::vector<double> columns(2 * blocks);
  for (int k = 0; k < blocks; ++k) columns[k] = columns[blocks + k] = -1 - (k + 5) % 7;
  BlockSums sums(context_);
  context_.device().assign(sums.prepare(static_cast<std::size_t>(blocks) * context_.block_size(), 2, 0b10),
                           context_.format().accums(columns));
  EXPECT_THAT(sums.read(), ElementsAre(std::accumulate(columns.begin(), columns.begin() + blocks, 0.0), -1));
}

TEST_P(DeviceFunction, PrefixSumsSpanBlocks) {
  for (const int count : {1, 513, 5000}) {
    std::vector<int> values(count);
    for (int k = 0; k < count; ++k) values[k] = k * 7 % 11;
    Buffer in;
    Buffer out;
    context_.device().assign(in, values);
    PrefixSum{context_}(count, in, out);
    std::exclusive_scan(values.begin(), values.end(), values.begin(), 0);
    EXPECT_EQ(context_.device().read<int>(out, count), values);
  }
}

MDACCEL_ON_EVERY_TARGET(DeviceFunction);

}  // namespace
}  // namespace mdaccel::test
