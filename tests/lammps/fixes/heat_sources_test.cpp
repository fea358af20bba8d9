// Fix heat and fix ehex.
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// The slab reaches through the box's lower face, where wrapping the positions matters.
const std::string heated_liquid = liquid + R"(
  region slab block INF INF INF INF -1 1.1
  region ball sphere 3 3 3 1.5
  fix move all nve
)";

// 128 molecules, of which some lie across the box's faces.
std::string heated_water(const std::string& constraints) {
  return "variable height index 2\n" + part("water") + R"(
    pair_style lj/cut/coul/cut 5
    include ${parts}/water-coefficients.lmp
    displace_atoms all move 1.6 1.6 1.6 units box
    neighbor 0.2 bin
    region slab block -5 9.9 INF INF INF INF units box
    group most id 1:200
    fix move all nve
  )" + constraints +
         " 1e-10 100 0 b 1 a 1\nthermo 10\n";
}

class HeatSources : public ResidentFixes {
 protected:
  // The factor lies so near to 1 that a relative tolerance would pass a wrong one.
  void expect_same_gain(const std::string& id) { expect_same_value("f_" + id + "-1"); }
};

TEST_P(HeatSources, HeatTakesGroupsRegionsAndVariables) {
  expect_resident(heated_liquid + R"(
    variable power equal -100-4*step
    fix in all heat 1 300 region slab
    fix out one heat 3 v_power)",
                  {"f_in", "f_out"});
  expect_on_device("fix heat");
  expect_same_gain("in");
  expect_same_gain("out");
  both("run 2 pre no");
  expect_same_gain("out");
  expect_same_atoms();
}

// The first two reservoirs have no atom in common, and the last two overlap.
TEST_P(HeatSources, SourcesInARowActInOrder) {
  expect_resident(heated_liquid + R"(
    velocity one set 1 NULL NULL sum yes
    fix in one heat 1 3000 region slab
    fix out two heat 1 -200
    fix more all heat 1 2000 region slab
    fix less one heat 1 -1000)",
                  {"f_in", "f_out", "f_more", "f_less"});
  for (const char* id : {"in", "out", "more", "less"}) expect_same_gain(id);
}

TEST_P(HeatSources, HeatFollowsAMovingRegionAndAVariableThatReadsTheTemperature) {
  expect_resident(heated_liquid + R"(
    variable slide equal 0.05*step
    variable power equal 100*temp
    region rider block INF INF INF INF 0 1.1 move NULL NULL v_slide
    fix in all heat 1 v_power region rider)",
                  {"f_in"});
  expect_same_gain("in");
}

TEST_P(HeatSources, APerAtomPowerStaysOnTheHost) {
  both(heated_liquid + "variable power atom 10*type\nfix in all heat 5 v_power\nrun 10");
  EXPECT_THAT(device_.log(), HasSubstr("the per-atom variable power"));
  expect_same_atoms();
  expect_same_gain("in");
}

TEST_P(HeatSources, EhexWrapsTheAtomsAndCorrectsTheirPositions) {
  expect_resident(heated_liquid + R"(
    change_box all triclinic xz final 1.5 remap units box
    fix in all ehex 1 3000 region slab
    fix out two ehex 2 -100 hex)",
                  {"f_in", "f_out"});
  expect_on_device("fix ehex");
  expect_same_gain("in");
  expect_same_gain("out");
}

TEST_P(HeatSources, TheirErrorsAreTheCpus) {
  const std::string empty = " region nowhere";
  const std::pair<std::string, const char*> cases[] = {{"heat 2 -1e6", "Fix heat kinetic energy went negative"},
                                                       {"heat 2 1" + empty, "Fix heat group has no atoms"},
                                                       {"ehex 2 -1e6", "Fix ehex kinetic energy went negative: -"},
                                                       {"ehex 2 1e9", "Fix ehex kinetic energy rescaling too large"},
                                                       {"ehex 2 1" + empty, "mass of region is close to zero"}};
  for (const auto& [words, message] : cases) {
    const std::string input =
        ("clear\n" + heated_liquid).append("region nowhere sphere 90 90 90 1\nfix in all ").append(words);
    for (Lammps* lammps : {&cpu_, &device_})
      EXPECT_THAT([&] { lammps->run(input + "\nrun 5"); }, fails_saying(message));
  }
}

TEST_P(HeatSources, EhexHeatsWholeMoleculesBesideRattle) {
  expect_resident(heated_water("fix rigid all rattle") + "fix in most ehex 1 0.2 region slab constrain com", {"f_in"});
  expect_on_device("fix rattle");
  expect_on_device("fix ehex");
  expect_same_gain("in");
}

TEST_P(HeatSources, EhexHasShakeMendTheForces) {
  expect_resident(heated_water("fix rigid all shake") + "fix in all ehex 2 0.2 region slab constrain", {"f_in"});
  expect_on_device("fix shake");
  expect_same_gain("in");
}

TEST_P(HeatSources, EhexAndShakeShareTheHostIfEitherLacksTheSuffix) {
  const auto without_suffix = [&](const std::string& command) {
    cpu_.run(command);
    device_.run("suffix off\n" + command + "\nsuffix on");
  };
  const std::string ehex = "fix in all ehex 1 0.2 region slab constrain com";
  both(heated_water("fix rigid all shake"));
  without_suffix(ehex);
  both("run 10");
  EXPECT_THAT(device_.log(), HasSubstr("sharing its clusters with fix ehex"));
  expect_same_atoms();

  both("unfix in\nunfix rigid");
  without_suffix("fix rigid all shake 1e-10 100 0 b 1 a 1");
  both(ehex + "\nrun 10");
  EXPECT_THAT(device_.log(), HasSubstr("sharing clusters with a fix on the host"));
  expect_same_atoms();
}

TEST_P(HeatSources, EhexOnTheHostFindsTheClustersOfShakeOnTheDevice) {
  // This region unfolds to more shapes than the device takes.
  std::string regions = "region r0 union 2 slab slab\n";
  for (int k = 1; k <= 11; ++k) {
    const std::string part = " r" + std::to_string(k - 1);
    regions.append("region r" + std::to_string(k)).append(" union 2").append(part).append(part) += '\n';
  }
  both(heated_water("fix rigid all shake") + regions + "fix in all ehex 5 0.2 region r11 constrain com\nrun 20");
  expect_on_device("fix shake");
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix ehex"));
  expect_same_atoms();
}

MDACCEL_INSTANTIATE(HeatSources, Precision::full, Precision::single);

}  // namespace
}  // namespace mdaccel::test
