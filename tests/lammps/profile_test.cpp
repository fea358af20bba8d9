// MDACCEL_PROFILE.
#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

class Profile : public OnTarget {
 protected:
  /// What the run adds to the log.
  static std::string run_with(const char* setting, Lammps& lammps, const std::string& commands) {
    const VariableInEnvironment profile("MDACCEL_PROFILE", setting);
    const std::size_t earlier = lammps.log().size();
    lammps.run(commands);
    return lammps.log().substr(earlier);
  }
};

TEST_P(Profile, CountsEachKernelsLaunchesInThatRunAlone) {
  Lammps lammps(GetParam());
  lammps.run(melt + "neigh_modify every 5 delay 0 check no");
  for (const long rebuilds : {4, 2}) {
    EXPECT_THAT(run_with("1", lammps, "run " + std::to_string(5 * rebuilds)),
                testing::ContainsRegex("mdaccel: kernel pair_forces +[0-9]+ launches +[0-9.]+ us per step\n"));
    // Set-up may sort too.
    EXPECT_THAT(lammps.last_numbers("kernel count_in_bins +(\\d+) launches"),
                testing::ElementsAre(testing::AllOf(testing::Ge(rebuilds), testing::Le(rebuilds + 2))));
  }
  EXPECT_THAT(run_with("", lammps, "run 5"), testing::Not(testing::HasSubstr("mdaccel: kernel")));
}

TEST_P(Profile, ChangesNoBitAndOnlyOnePrintsTimes) {
  Lammps plain(GetParam());
  run_with("", plain, melt + "run 20");
  for (const std::string setting : {"1", "nsight"}) {
    Lammps profiled(GetParam());
    const std::string log = run_with(setting.c_str(), profiled, melt + "run 20");
    EXPECT_EQ(log.find("mdaccel: kernel") != std::string::npos, setting == "1") << setting;
    EXPECT_EQ(profiled.per_atom("v"), plain.per_atom("v")) << setting;
  }
}

MDACCEL_INSTANTIATE(Profile, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
