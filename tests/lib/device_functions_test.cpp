#include <numeric>

#include "lib/pair_potential.h"
#include "lib/prefix_sum.h"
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
    EXPECT_THAT(run_on_device(context, {"kernels/lanes.h"}, body, {}, 2), ElementsAre(38, threads * (threads - 1) / 2))
        << profile;
  }
}

TEST_P(DeviceFunction, ASeparationIsAsGoodFarFromTheOriginAndAcrossTheWrap) {
  const std::string body = R"(
    if (local_index() >= 3) return;
    const Point a = {to_coord(in[local_index()]), 0, 0}, b = {a.x - to_coord(in[3]), 0, 0};
    out[local_index()] = separation(make_site(a, 0), make_site(b, 0)).x;)";
  const double gap = 1.2345678F;
  EXPECT_THAT(run_on_device(context_, {"kernels/site.h"}, body, {0.5, 32.25, -3e6, gap}, 3),
              testing::Each(DoubleNear(gap, 1.3e-7)));
}

TEST_P(DeviceFunction, ATableGivesValueAndSlopeAndHoldsAtItsEnd) {
  const std::string body = R"(
    if (local_index() >= 2) return;
    const Sloped found = look_up((GLOBAL const real4*)blob, 0, table_place(in[local_index()], 2));
    out[2 * local_index()] = found.value;
    out[2 * local_index() + 1] = found.slope;)";
  const Record table = context_.format().reals({9, 9, 9, 9, 1, 2, 3, 4});
  EXPECT_THAT(run_on_device(context_, {"kernels/cubic_table.h"}, body, {1.5, 77}, 4, table),
              ElementsAre(3.25, 8, 10, 20));
}

TEST_P(DeviceFunction, LennardJonesHasItsZeroAndItsMinimum) {
  const std::string body = R"(
    if (local_index() >= 2) return;
    const Pair pair = {in[local_index()], 0, 0, 0, 0};
    const PairTerm term = pair_term(*(GLOBAL const PairParameters*)blob, pair);
    out[2 * local_index()] = term.energy;
    out[2 * local_index() + 1] = term.force_over_r;)";
  const Potential potential = lennard_jones({{0.5, 1.5, 4, 0}});
  const double error = GetParam().tolerance();
  EXPECT_THAT(run_on_device(context_, {"kernels/pair_formula.h", potential->formula()}, body,
                            {2.25, 2.25 * std::cbrt(2)}, 4, potential->pair_parameters(0, 0, context_.format())),
              ElementsAre(DoubleNear(0, error), DoubleNear(24 * 0.5 / 2.25, error), DoubleNear(-0.5, error),
                          DoubleNear(0, error)));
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
