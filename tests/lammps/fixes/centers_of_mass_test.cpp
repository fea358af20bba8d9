// fix spring, fix momentum and fix recenter, whose sums stay on the device.
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

class CentersOfMass : public FixesAhead {
 protected:
  void expect_ahead(const std::string& input, const std::string& columns) {
    expect_resident_run(input, columns);
    expect_host_was_ahead();
  }
};

const std::string drifting_groups = two_groups + R"(
  velocity one set 0.5 NULL -0.7 sum yes units box
  region slab block 1 3 INF INF INF INF
  group slab dynamic all region slab every 3
)";

TEST_P(CentersOfMass, SpringsPullWithoutWaitsUnderABarostat) {
  expect_ahead(drifting_groups + R"(
    fix 1 all npt temp 2 2 0.5 iso 5 5 2
    fix tether two spring tether 300 1 NULL 2 0.3
    fix couple one spring couple slab 200 0.5 -0.2 NULL 4.0
    fix_modify couple energy yes
    fix mean all ave/time 1 10 10 f_tether f_couple[4])",
               "f_tether f_tether[*] f_couple f_couple[*] f_mean[*]");
}

TEST_P(CentersOfMass, ASpringKeepsItsOutputsInAMinimization) {
  expect_same_run(two_groups + "fix tether two spring tether 0.1 1 NULL 2 0.3", "f_tether f_tether[*]",
                  "minimize 0 0 10 1000");
}

TEST_P(CentersOfMass, MomentumIsRemovedWithoutWaits) {
  expect_ahead(drifting_groups + R"(
    fix 1 all nve
    fix whole one momentum 1 linear 1 0 1 angular rescale
    fix part slab momentum 2 linear 0 1 0)",
               "etotal");
}

// The inertia of a pair is singular, and so small here that LAMMPS's test for that is not at the mercy of rounding.
TEST_P(CentersOfMass, APairKeepsNoRotation) {
  expect_ahead(two_groups + "group pair id 1 2\nfix 1 all nve\nfix still pair momentum 1 angular", "etotal");
}

TEST_P(CentersOfMass, RecenteringFollowsATiltedBoxWithoutWaits) {
  expect_ahead(drifting_groups + R"(
    change_box all triclinic xy final 1 xz final -0.5 yz final -2 remap
    fix 1 all npt temp 2 2 0.5 aniso 5 5 2
    fix center one recenter 0.4 0.6 INIT shift all units fraction)",
               "f_center f_center[*]");
}

MDACCEL_INSTANTIATE(CentersOfMass, Precision::full);

}  // namespace
}  // namespace mdaccel::test
