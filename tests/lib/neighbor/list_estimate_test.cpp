#include "lib/neighbor/list_estimate.h"

#include <cmath>

#include "bench/workloads.h"
#include "mdaccel/simulation.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

Domain cube_of_ten(bool is_periodic) {
  Domain domain;
  domain.box.low = {0, 0, 0};
  domain.box.high = {10, 10, 10};
  domain.box.periodic = {is_periodic, is_periodic, is_periodic};
  return domain;
}

TEST(ListEstimate, IsTheDensityTimesTheSphereOfThePopulationWithMost) {
  const double expected = 2 * 4 * M_PI / 3 * 30 * 30 * 30;
  EXPECT_NEAR(estimate_longest_list({{9000, 3}, {2000, 30}, {1e9, 0}}, cube_of_ten(true)), expected, 1e-9 * expected);
}

TEST(ListEstimate, StaysBelowTheNumberOfAtomsWithoutImages) {
  const double estimate = estimate_longest_list({{2000, 1e4}}, cube_of_ten(false));
  EXPECT_GT(estimate, 1000);
  EXPECT_LT(estimate, 2000);
}

class OversizedModel : public OnTarget {};

TEST_P(OversizedModel, IsRefusedBeforeItsAtomsAreSorted) {
  Model model = bench::make_workload("lj", 32000);
  model.potential = lennard_jones({{1, 1, 110, 0}});
  EXPECT_THAT([&] { Simulation(model, GetParam().request()); }, fails_saying("MB more for a neighbor list"));
}

MDACCEL_ON_EVERY_API(OversizedModel);

}  // namespace
}  // namespace mdaccel::test
