// Temperatures whose bias is a flow, and the velocity swaps that drive one.
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

using Flows = FixesAhead;

const std::string streaming = two_groups + "velocity all ramp vx -1 1 z 0 5 sum yes\n";
const std::string layered = streaming + "compute flow all temp/profile 1 0 1 yz 2 5\n";
const std::string of_flow = "c_flow c_flow[*] f_bath";

TEST_P(Flows, ThermostatsSpareAProfileWithoutWaits) {
  for (const char* fixes : {"fix bath all nvt temp 2 1 0.2", "fix 1 all nve\nfix bath one temp/rescale 2 1 1 0.01 0.5",
                            "fix 1 all nve\nfix bath all langevin 0 0 4 77 tally yes",
                            "fix 1 all nve\nfix bath all temp/csvr 2 1 0.5 77"}) {
    expect_resident_run(layered + fixes + "\nfix_modify bath temp flow", of_flow);
    expect_host_was_ahead();
  }
}

TEST_P(Flows, ARampIsConstantBeyondItsEnds) {
  expect_resident_run(streaming + R"(
    compute flow one temp/ramp vy 1 -0.5 x 6 2 units box
    fix 1 two nve
    fix bath one nvt temp 2 2 0.2
    fix_modify bath temp flow)",
                      of_flow);
  expect_host_was_ahead();
}

// The second half of a step uses the bins that the atoms had before their drift.
TEST_P(Flows, ABarostatKeepsTheBinsOfATiltedBox) {
  expect_resident_run(layered + R"(
    change_box all triclinic xy final 1 yz final -2 remap
    fix bath all npt temp 2 2 0.3 tri 4 4 2
    fix_modify bath temp flow)",
                      of_flow, "run 30");
}

TEST_P(Flows, AFineGridGivesEachBinsTemperature) {
  expect_resident_run(streaming + R"(
    change_box all boundary s p p
    compute cells all temp/profile 0 1 0 xyz 3 2 50 out bin
    variable heat equal sum(c_cells[2])
    fix 1 all nve)",
                      "c_cells c_cells[8][1] c_cells[100][1] v_heat", "run 20");
}

TEST_P(Flows, TheBiasPassesBetweenHostAndDevice) {
  const InScratchFolder scratch;
  // The dump wraps atoms on the host, so thermo finds the bias there. The stress removes one that the device has found.
  expect_same_run(layered + R"(
    fix bath all nvt temp 2 1 0.2
    fix_modify bath temp flow
    fix 2 one temp/berendsen 1 1 0.5
    compute stress all stress/atom flow ke
    compute sum all reduce sumsq c_stress[1]
    fix mean all ave/time 7 1 7 c_sum
    dump atoms all atom 50 atoms
    dump_modify atoms pbc yes)",
                  of_flow + " f_2", "run 56\nrun 21 pre no");
  expect_same_value("f_mean");
}

TEST_P(Flows, BodiesTakeTheBiasOfAnotherTemperature) {
  expect_resident_run(dipolar_beads() + R"(
    region half block INF 2.4 INF INF INF INF units box
    compute inside all temp/region half
    compute turning all temp/sphere bias inside dof rotate
    compute flow all temp/sphere bias inside
    fix bath all nvt/sphere temp 2 2 0.2
    fix_modify bath temp flow)",
                      of_flow + " c_turning", "run 20");
  expect_same_array("omega");
  expect_resident_run(gay_berne_beads() + R"(
    compute layers all temp/profile 1 1 1 x 3
    compute flow all temp/asphere bias layers
    fix bath all nvt/asphere temp 2 2 0.2
    fix_modify bath temp flow)",
                      of_flow, "run 20");
}

TEST_P(Flows, SwapsNeedNoWaits) {
  expect_resident_run(two_groups + R"(
    fix 1 all nve
    fix heat all thermal/conductivity 1 x 8
    fix shear all viscosity 2 y z 4 swap 3 vtarget 0.8)",
                      "f_heat f_shear", "run 8\nrun 120 pre no");
  expect_host_was_ahead();
}

// The slabs have fewer atoms than there are swaps.
TEST_P(Flows, SwapsFollowTheBoxAndRunOutOfAtoms) {
  expect_resident_run(two_groups + R"(
    fix 1 all npt temp 2 2 0.3 aniso 4 4 2
    fix heat one thermal/conductivity 10 y 4 swap 200
    fix shear two viscosity 5 z x 10 swap 30)",
                      "f_heat f_shear", "run 50");
}

MDACCEL_INSTANTIATE(Flows, Precision::full);

}  // namespace
}  // namespace mdaccel::test
