// Global computes that sum over a group, compute reduce over each kind of input, and the norms of the forces.
#include "lammps/core/host/host.h"
#include "tests/support/sampled_runs.h"

namespace mdaccel::test {
namespace {

using GroupSums = SampledRuns;
using GroupSumsInFloats = SampledRuns;

const std::string tilted_by_barostat =
    "change_box all triclinic xy final 0.7 xz final -0.4 yz final 0.5 remap\n"
    "fix move all npt temp 2 2 0.5 tri 5 5 2\n";
const std::string dynamic_slab = "region slab block 1 3 INF INF INF INF\ngroup slab dynamic all region slab every 10\n";

TEST_P(GroupSums, DiffusionAndShapeInAChangingTriclinicBox) {
  expect_resident_run(two_groups + "mass 2 3\n" + tilted_by_barostat + R"(
    compute plain one msd
    compute centered all msd com yes
    compute memory two vacf
    compute size all gyration
    compute flow two momentum
    compute moved one displace/atom
    compute travel all reduce sumsq c_moved[*]
    variable strain equal fmax/fnorm)",
                      "c_plain[*] c_centered[*] c_memory[*] c_size c_size[*] c_flow[*] c_travel[*] fmax fnorm v_strain",
                      "run 60\nrun 60 pre no");
  expect_listed_on_device({"compute msd", "compute vacf", "compute gyration", "compute momentum", "compute reduce",
                           "compute displace/atom"});
}

// Moments about the origin would lose all digits here.
TEST_P(GroupSums, KeepTheirDigitsFarFromTheOrigin) {
  both(two_groups + R"(
    set group all image 500 -500 500
    velocity all set 30 NULL NULL sum yes units box
    timestep 1e-5
    fix move all nve
    compute centered all msd com yes
    thermo_style custom step c_centered[4]
    thermo 1
    run 2
    fix mean all ave/time 1 1 1 c_centered[4]
    run 2)");
  EXPECT_NEAR(device_.evaluate("f_mean") / cpu_.evaluate("f_mean"), 1, 1e-7);
}

TEST_P(GroupSums, AveragedOriginsMoveOnEachInvocationAndReachRestartFiles) {
  const InScratchFolder scratch;
  cpu_.run("variable side index cpu");
  device_.run("variable side index device");
  const std::string computes = "compute plain one msd average yes\ncompute centered all msd average yes com yes\n";
  expect_same_run(two_groups + "fix move all nve\n" + computes + "fix mean all ave/time 5 2 10 c_plain[4] c_plain[1]",
                  "c_plain[*] c_centered[*] f_mean[1]", "run 60\nrestart 100 ${side}\nrun 60");
  expect_listed_on_device({"compute msd"});
  EXPECT_EQ(steps_with_copies(), 2);
  both("clear\nread_restart ${side}.100\ncompute plain one msd\nthermo_style custom step c_plain[4]\nrun 0");
  expect_same_value("c_plain[4]");
}

TEST_P(GroupSums, DipolesAndSpheres) {
  expect_resident_run(dipolar_beads() + R"(
    set type 1 charge 0.3
    set type 2 mass 4
    fix move all nve/sphere update dipole
    compute by_mass all dipole
    compute by_place all dipole geometry
    compute spin all erotate/sphere
    compute own all property/atom mux muy muz mu omegax omegay omegaz tqx tqy tqz radius diameter q mass
    compute sums all reduce sumsq c_own[*])",
                      "c_by_mass c_by_mass[*] c_by_place[*] c_spin c_sums[*]", "run 60");
  expect_listed_on_device({"compute dipole", "compute erotate/sphere", "compute property/atom"});
}

TEST_P(GroupSums, PropertiesOfEllipsoids) {
  expect_resident_run(gay_berne_beads() + R"(
    fix move all nve/asphere
    compute own all property/atom quatw quati quatj quatk angmomx angmomy angmomz shapex shapey shapez
    compute sums all reduce sum c_own[*])",
                      "c_sums[*]", "run 60");
}

TEST_P(GroupSums, PropertiesThatFollowFromTheBox) {
  const std::string properties = R"(
    fix marks all property/atom d_mark
    set group two d_mark 0.25
    compute own two property/atom xs ys zs xu yu zu ix iy iz id type proc d_mark
    compute sums all reduce sumsq c_own[*])";
  expect_resident_run(two_groups + tilted_by_barostat + properties, "c_sums[*]", "run 60");
  expect_same_rows("c_own", 13);
}

TEST_P(GroupSums, ReduceInEveryMode) {
  std::string input = two_groups + dynamic_slab + R"(
    group none empty
    fix move all nve
    fix kept two store/force
    variable shift equal 0.01*step
    region ball sphere 2.5 2.5 2.5 2 move v_shift NULL NULL
    variable power atom vx*fx
    compute size slab gyration
    compute winner two reduce max v_power x vy f_kept[3] replace 2 1 replace 4 3
    compute loser all reduce/region ball min vx y replace 2 1
    compute nobody none reduce min vx y replace 2 1
    variable tied atom type
    compute tie all reduce max v_tied x replace 2 1
  )";
  std::string columns = "c_size c_size[*] c_winner[*] c_loser[*] c_nobody[*] c_tie[*]";
  for (const std::string mode :
       {"sum", "sumsq", "sumabs", "min", "max", "ave", "avesq", "aveabs", "minabs", "maxabs"}) {
    input += fmt::format(
        "compute a_{0} slab reduce {0} v_power\ncompute b_{0} two reduce/region ball {0} v_power\n"
        "compute c_{0} none reduce {0} v_power\ncompute d_{0} one reduce {0} x fz\n",
        mode);
    // The CPU style leaves the vector of this mode unset.
    columns += fmt::format(mode == "sumabs" ? " c_a_{0} c_b_{0} c_c_{0}" : " c_a_{0} c_b_{0} c_c_{0} c_d_{0}[*]", mode);
  }
  expect_resident_run(input, columns, "run 60");
  expect_listed_on_device({"compute reduce", "compute reduce/region"});
}

TEST_P(GroupSums, ForceNormsInAMinimization) {
  expect_resident_run(two_groups, "fmax fnorm", "thermo 2\nminimize 0 0 7 100");
}

TEST_P(GroupSums, WhatTheDeviceLacksStaysOnTheHost) {
  expect_same_run(two_groups + "change_box all triclinic\nfix move all nve\ncompute mean all msd average yes",
                  "c_mean[*]", "run 60");
  EXPECT_THAT(device_.log(), testing::HasSubstr("on host: compute msd (every 50 steps)"));
}

TEST_P(GroupSumsInFloats, NeedNoPositions) {
  both(two_groups + R"(
    fix move all nve
    compute memory all vacf
    compute flow two momentum
    compute energy all pe/atom
    region ball sphere 2.5 2.5 2.5 2
    compute sums two reduce/region ball sumsq fx vy c_energy
    fix mean all ave/time 2 2 4 c_memory[4] c_flow[1] c_sums[*]
    run 10)");
  EXPECT_EQ(steps_with_copies(), 1);
  for (int k = 1; k <= 5; ++k) expect_same_value(fmt::format("f_mean[{}]", k));
}

MDACCEL_INSTANTIATE(GroupSums, Precision::full);
MDACCEL_INSTANTIATE(GroupSumsInFloats, Precision::single);

}  // namespace
}  // namespace mdaccel::test
