// fix adapt changes a resident run without copying atoms or compiling kernels.
#include "tests/support/resident_fixes.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class AdaptedStyles : public ResidentFixes {
 protected:
  void expect_adapted(const std::string& input, long copies = 1) {
    expect_resident("variable rising equal ramp(1.0,1.3)\n" + input, {}, copies);
    EXPECT_THAT(device_.log(), Not(HasSubstr("first needed in mid-run")));
  }

  /// Returns the bytes that a further run of so many steps sends to the device.
  long bytes_sent_in(int steps) {
    const auto so_far = [&] { return device_.last_numbers("so far (\\d+) bytes to the device").at(0); };
    const long before = so_far();
    device_.run("run " + std::to_string(steps));
    return so_far() - before;
  }
  long bytes_sent_per_step() { return (bytes_sent_in(15) - bytes_sent_in(5)) / 10; }

  static std::string charged_dimers() {
    return part("dimers") + R"(
      set type 1 charge 0.5
      set type 2 charge -0.5
      pair_style lj/cut/coul/long 2.5
      pair_coeff * * 1 1
      pair_modify table 0
      kspace_style ewald 1e-2
      fix move all nve
    )";
  }

  VariableInEnvironment poison_{"MDACCEL_POISON", "1"};
};

// The types start alike, and rebuilds halt steps that were recorded with other coefficients.
TEST_P(AdaptedStyles, PairCoefficientsTravelWithEachStep) {
  expect_adapted(melt + "fix change all adapt 1 pair lj/cut epsilon 1 2 v_rising reset yes");
  expect_on_device("fix adapt");
  EXPECT_THAT(device_.log(), HasSubstr("on host: none\n"));
  expect_resident("fix change all adapt 7 pair lj/cut epsilon 2 2 v_rising scale yes");
  device_.run("timestep 0.001\nfix change all adapt 1 pair lj/cut epsilon 1 1 v_rising\nrun 100");
  EXPECT_LT(device_.last_numbers("waited (\\d+) times").at(0), 40);
  EXPECT_LT(bytes_sent_per_step(), 500);
}

TEST_P(AdaptedStyles, UnderABarostatWithAndWithoutATailCorrection) {
  expect_adapted(liquid +
                 "fix 1 all npt temp 2 2 0.5 iso 5 5 1\nfix change all adapt 2 pair lj/cut epsilon * * v_rising");
  expect_resident("pair_modify tail yes shift no");
}

TEST_P(AdaptedStyles, AVariableFindsTheLastEnergyThatWasTallied) {
  expect_adapted(melt + R"(
    variable feedback equal 1+0.1*(step>0)*pe
    fix change all adapt 0 pair lj/cut epsilon 1 1 v_rising
    thermo_style custom step pe
    run 0
    fix change all adapt 3 pair lj/cut epsilon 1 1 v_feedback)");
}

TEST_P(AdaptedStyles, EmbeddedAtoms) {
  expect_adapted("variable cells index 4\n" + part("crystal") + R"(
    pair_style eam
    pair_coeff * * Cu_u3.eam
    fix move all nve
    fix change all adapt 1 pair eam scale * * v_rising)");
}

TEST_P(AdaptedStyles, BondsAnglesAndTheLongRangeSumKeepTheirTerms) {
  expect_adapted(charged_dimers() + R"(
    create_bonds single/angle 1 1 2 3
    fix change all adapt 1 bond harmonic r0 1 v_rising angle harmonic k 1 v_rising kspace v_rising scale yes)");
  expect_on_device("fix adapt");
  EXPECT_LT(bytes_sent_per_step(), 500);
}

TEST_P(AdaptedStyles, ChargesChangeOnTheHostAndNothingComesBack) {
  expect_adapted(charged_dimers() + "fix change all adapt 2 atom charge v_rising scale yes reset yes");
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix adapt (every 2 steps)\n"));
}

TEST_P(AdaptedStyles, DiametersChangeTheMasses) {
  expect_adapted("atom_style sphere 1\n" + std::string(fluid).replace(std::string(fluid).find("mass * 1.0"), 10, "") +
                 "fix move all nve\nfix change all adapt 1 atom diameter v_rising");
}

TEST_P(AdaptedStyles, FreeEnergyPerturbationActsOneStepLate) {
  expect_adapted(melt + "fix change all adapt/fep 4 pair lj/cut epsilon 1 2 v_rising after yes");
  expect_on_device("fix adapt/fep");
}

TEST_P(AdaptedStyles, AChangingCutoffKeepsThePairStyleOnTheHost) {
  both(melt + R"(
    pair_style lj/expand 2.0
    pair_coeff * * 1 1 0
    variable shift equal ramp(0,0.1)
    fix change all adapt 1 pair lj/expand delta * * v_shift
    run 10)");
  expect_same_atoms();
  EXPECT_THAT(device_.log(), HasSubstr("on host: pair lj/expand (every step)"));
}

MDACCEL_INSTANTIATE(AdaptedStyles, Precision::full);

}  // namespace
}  // namespace mdaccel::test
