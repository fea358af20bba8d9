// Samples of global values gather on the device, and reach LAMMPS's averaging fixes in batches.
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

class Batches : public FixesAhead {
 protected:
  void SetUp() override {
    cpu_.run("variable out string " + (folder_.path() / "cpu").string());
    device_.run("variable out string " + (folder_.path() / "device").string());
  }

  /// Compares the rows of numbers in the files ${out}.`name`, of which there must be so many.
  void expect_same_file(const std::string& name, std::size_t rows) {
    const auto expected = table_of(text_of(folder_.path() / ("cpu." + name)));
    const auto found = table_of(text_of(folder_.path() / ("device." + name)));
    ASSERT_EQ(expected.size(), rows);
    ASSERT_EQ(found.size(), rows);
    for (std::size_t row = 0; row < rows; ++row) {
      ASSERT_EQ(found[row].size(), expected[row].size());
      for (std::size_t k = 0; k < expected[row].size(); ++k) {
        ASSERT_NEAR(found[row][k], expected[row][k], drift_tolerance() * std::max(std::abs(expected[row][k]), 1e-2))
            << name << ", row " << row << ", column " << k;
      }
    }
  }

  static std::string series(const std::string& intervals_and_values) {
    return "\nfix series all ave/time " + intervals_and_values + " file ${out}.series format ' %.15g'\n";
  }

  TemporaryFolder folder_;
};

TEST_P(Batches, HoldComputesGroupFunctionsAndTheChangingBox) {
  expect_resident_run(two_groups + R"(
    fix 1 all npt temp 2 2 0.5 aniso 5 5 2
    compute middle two com
    compute motion one ke
    compute across one temp/partial 1 0 1
    variable mixture equal xcm(one,x)*lx+gyration(two)+count(one)+vx[7]+time+ramp(1,2)
    variable state equal pxy+press+etotal+density)" +
                          series("1 1 1 c_middle[*] c_motion c_across c_across[4] v_mixture v_state"),
                      "f_series[1]");
  expect_same_file("series", 121);
  expect_host_was_ahead();
}

TEST_P(Batches, HoldTheOutputsOfFixesAndOfEachOther) {
  expect_resident_run(two_groups + R"(
    fix 1 all nve
    variable height equal 4+0.001*step
    fix tip all indent 2 sphere 4 4 v_height 1.5 units box
    fix push one addforce 0.1 0 0
    fix history all vector 1 f_tip[3]
    variable work equal trap(f_history)
    fix early all ave/time 1 2 2 c_thermo_pe
    fix text all print 1 '$(step) $(f_tip:%.15g) $(pzz:%.15g)' file ${out}.text screen no)" +
                          series("2 3 10 f_tip f_tip[*] f_push[2] v_work f_early start 15"),
                      "", "run 35\nrun 120");
  expect_same_file("series", 14);
  expect_same_file("text", 157);
  expect_host_was_ahead();
}

TEST_P(Batches, HoldThePressureOfRigidWater) {
  expect_resident_run(water() + R"(
    fix 1 all npt temp 300 300 100 iso 1 1 1000
    variable shear equal pxy
    fix memory all ave/correlate 1 4 10 v_shear c_thermo_press[1] ave running)" +
                          series("1 1 1 c_thermo_press c_thermo_press[*]"),
                      "f_memory[3][3] f_memory[2][4]", "run 50");
  expect_same_file("series", 51);
  EXPECT_LT(waits(), 40);
}

TEST_P(Batches, LeaveOutWhatOnlyThePresentStepKnows) {
  expect_resident_run(two_groups + R"(
    fix 1 all npt temp 2 2 0.5 iso 5 5 2
    fix push one addforce 0.1 0 0 every 3
    variable age equal nbuild+evdwl
    fix seldom all ave/time 1 1 1 f_push[1] f_push[2] file ${out}.seldom format ' %.15g')" +
                          series("2 1 2 v_age f_1 c_1_press"),
                      "", "run 50");
  expect_same_file("series", 26);
  expect_same_file("seldom", 51);
}

TEST_P(Batches, EndWithTheSampleBeforeAnError) {
  const std::string input = two_groups + R"(
    fix 1 all nve
    compute middle two com
    variable pull atom sqrt(27.5-step+0*x)
    fix 2 one addforce v_pull 0 0)" +
                            series("1 1 1 c_middle[*]") + "run 60";
  EXPECT_THAT(error_of(cpu_, input), testing::HasSubstr("Sqrt of negative value"));
  EXPECT_THAT(error_of(device_, input), testing::HasSubstr("Sqrt of negative value"));
  expect_same_file("series", 28);
}

MDACCEL_INSTANTIATE(Batches, Precision::full);

}  // namespace
}  // namespace mdaccel::test
