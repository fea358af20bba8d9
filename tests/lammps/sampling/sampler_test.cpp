// Per-atom computes as inputs of formulas and of host code, and a global compute through the sample log.
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using Sampling = ResidentFixes;

TEST_P(Sampling, SumsAGlobalComputeOnTheDevice) {
  expect_resident(liquid + "fix 1 all npt temp 2 2 0.5 iso 5 5 2\ncompute middle two com",
                  {"c_middle[1]", "c_middle[3]"});
  expect_on_device("compute com");
}

TEST_P(Sampling, GivesAPerAtomComputeToTheFormulaOfAFix) {
  expect_resident(liquid + R"(
    fix 1 all nve
    compute kinetic two ke/atom
    variable push atom 0.5*c_kinetic
    fix 2 all addforce v_push 0 0)");
  expect_on_device("fix addforce");
}

TEST_P(Sampling, GivesHostCodeACopyOfAPerAtomCompute) {
  expect_resident(liquid + R"(
    fix 1 all nve
    compute kinetic two ke/atom
    variable noisy atom c_kinetic+random(1,2,3)
    compute total all reduce sum v_noisy c_kinetic)",
                  {"c_total[1]", "c_total[2]"}, 3);
  EXPECT_LT(relative_error(device_.per_atom("c_kinetic", 1), cpu_.per_atom("c_kinetic", 1)), drift_tolerance());
}

MDACCEL_INSTANTIATE(Sampling, Precision::full);

}  // namespace
}  // namespace mdaccel::test
