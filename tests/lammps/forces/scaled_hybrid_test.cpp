// pair_style hybrid/scaled in resident runs.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

class ScaledHybrid : public BesideCpu {
 protected:
  /// Starts over with a fluid under two terms, the first of which is scaled by a variable of this definition.
  void start_with(const std::string& definition, const std::string& second = "lj/cut 2.0",
                  const std::string& coefficients = "lj/cut 2 0.3 0.9") {
    const bool is_same_style = second.rfind("lj/cut ", 0) == 0;
    both("clear\nvariable factor delete\n" + std::string(fluid) + "variable factor " + definition +
         "\npair_style hybrid/scaled v_factor lj/cut 2.5 0.5 " + second + "\npair_coeff * * lj/cut " +
         (is_same_style ? "1" : "") + " 1 1\npair_coeff * * " + coefficients + "\nneighbor 0.1 bin\n");
  }

  void expect_same_state() {
    expect_same_atoms();
    for (const char* value : {"pe", "press"}) expect_same_value(value);
  }
};

TEST_P(ScaledHybrid, AFunctionOfTimeCostsNoWait) {
  start_with("equal 1+0.5*sin(step/5)");
  both("fix 1 all nve\ntimestep 0.0005\nneighbor 0.6 bin\nneigh_modify every 100 check no\nrun 80");
  expect_same_state();
  EXPECT_LE(steps_with_copies(), 1);
  EXPECT_LT(device_.last_numbers("the host waited (\\d+) times").at(0), 40);
}

TEST_P(ScaledHybrid, ARandomFactorIsDrawnOnceInEachStep) {
  start_with("equal random(0.5,1.5,17)");
  both("fix 1 all nve\nthermo 3\nrun 10");
  expect_same_state();
}

TEST_P(ScaledHybrid, AFactorMayFollowTheBoxOrTheTimeStep) {
  start_with("equal (600/vol)^8");
  both("fix 1 all nph iso 1 1 0.5\nrun 20");
  expect_same_state();
  EXPECT_LE(steps_with_copies(), 1);

  start_with("equal 1+10*time");
  both("fix 1 all nve\nfix 2 all dt/reset 1 NULL NULL 0.02 units box\nrun 20");
  expect_same_state();
  EXPECT_LE(steps_with_copies(), 1);
}

TEST_P(ScaledHybrid, ItIsMinimizedOnTheDevice) {
  for (const char* definition : {"equal 0.7", "equal 1+0.05*step"}) {
    start_with(definition);
    both("minimize 0 0 8 100");
    expect_same_state();
    EXPECT_LE(steps_with_copies(), 1);
  }
  both("pair_style hybrid/scaled 0.7 lj/cut 2.5\npair_coeff * * lj/cut 1 1.02\nminimize 0 0 8 100");
  expect_same_state();
}

TEST_P(ScaledHybrid, ASubStyleMayBeOnTheHost) {
  start_with("equal ramp(0.5,1)", "gauss/cut 2.0", "gauss/cut 1 1.2 0.3");
  both("fix 1 all nvt temp 2 2 0.5\nrun 10");
  expect_same_state();
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix nvt"));
}

TEST_P(ScaledHybrid, SamplesCountTheFactors) {
  start_with("equal ramp(0.5,1)");
  both(R"(
    group half id 1:250
    compute between half group/group all
    compute each all pe/atom
    compute sum all reduce sum c_each
    fix mean all ave/time 2 5 10 c_thermo_pe c_thermo_press c_sum
    fix 1 all nve
    thermo_style custom step c_between
    run 10)");
  for (const char* value : {"f_mean[1]", "f_mean[2]", "f_mean[3]", "c_between"}) expect_same_value(value);
}

TEST_P(ScaledHybrid, TorquesAreScaledToo) {
  both(R"(
    atom_style sphere
    atom_modify map yes
    comm_modify vel yes
    lattice fcc 1.5
    region box block 0 4 0 4 0 4
    create_box 1 box
    create_atoms 1 box
    velocity all create 0.5 2718 loop geom
    variable factor equal ramp(1,3)
    pair_style hybrid/scaled v_factor gran/hooke/history 200 NULL 5 NULL 0.5 1 0.25 gran/hooke 100 NULL 5 9 0.5 1
    pair_coeff * * gran/hooke/history
    pair_coeff * * gran/hooke
    fix 1 all nve/sphere
    run 10)");
  expect_same_atoms();
  EXPECT_LT(relative_error(device_.per_atom("omega"), cpu_.per_atom("omega")), drift_tolerance());
  EXPECT_LE(steps_with_copies(), 1);
}

TEST_P(ScaledHybrid, TheReportSaysWhichFactorOffloadsTheRun) {
  for (const auto& [definition, reason] : {std::pair("atom 0.5+0.05*x", "is no equal-style variable"),
                                           std::pair("equal 1+0.1*temp", "reads atoms or a compute"),
                                           std::pair("equal 1+0.1*vx[3]", "reads atoms or a compute")}) {
    start_with(definition);
    const std::size_t earlier = device_.log().size();
    // LAMMPS's first forces come before it has set the temperature up.
    both("run 0\nfix 1 all nve\nrun 5");
    expect_same_state();
    EXPECT_THAT(device_.log().substr(earlier),
                HasSubstr("because the scale factor v_factor of pair hybrid/scaled " + std::string(reason)));
  }
}

MDACCEL_INSTANTIATE(ScaledHybrid, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
