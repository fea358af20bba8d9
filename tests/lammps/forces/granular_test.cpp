// What the conformance cases of grains cannot show: copies, reasons, restart files across the two sides, and faults.
#include "pair.h"
#include "tests/support/engine.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

const std::string rolling =
    "pair_style granular\npair_coeff * * hertz 3000 5 tangential mindlin 2000 1 0.9 rolling sds 300 5 0.3\n";
const std::string hooke = "pair_style gran/hooke/history 2000 NULL 5 NULL 0.9 1\npair_coeff * *\n";

class Grains : public ResidentFixes {
 protected:
  void SetUp() override {
    ResidentFixes::SetUp();
    if (!IsSkipped() && lammps::pair_factories(&engine_of(device_)).find("granular/gpu") == nullptr)
      GTEST_SKIP() << "the granular styles have no device version for this LAMMPS";
  }

  static std::string heap() { return part("pressed-grains") + "fix move all nve/sphere\nthermo 10\n"; }

  void expect_reason(const std::string& input, const std::string& reason) {
    both(input + "\nrun 10");
    EXPECT_THAT(device_.log(), HasSubstr(" is on the host because " + reason + " has no device version"));
    expect_same_atoms();
  }
};

TEST_P(Grains, NoStyleCopiesAtomsBetweenOutputs) {
  expect_resident(heap() + hooke + R"(
    group base id 1:36
    velocity base set 0 0 0
    set group base omega 0 0 0
    region tray plane 0 0 0.1 0 0 1
    fix floor all wall/gran hooke/history 2000 NULL 5 NULL 0.9 1 zplane NULL 4.7
    fix tray all wall/gran/region hertz/history 2000 NULL 5 NULL 0.9 1 region tray
    fix brake all viscous/sphere 0.3
    fix hold base freeze
    fix calm all damping/cundall 0.2 0.1
    compute touching all contact/atom
    compute contacts all reduce sum c_touching)",
                  {"f_hold[3]", "c_contacts"});
  for (const char* style : {"pair gran/hooke/history", "fix wall/gran", "fix wall/gran/region", "fix viscous/sphere",
                            "fix freeze", "fix damping/cundall", "compute contact/atom"})
    expect_on_device(style);
  EXPECT_THAT(device_.log(), HasSubstr("on host: none\n"));
  EXPECT_GT(cpu_.evaluate("nbuild"), 0);
}

TEST_P(Grains, PourCostsOnlyOnItsOwnSteps) {
  expect_resident(heap() + hooke + R"(
    fix down all gravity 5 vector 0 0 -1
    region sky block 1 5 1 5 6 6.4 units box
    fix add all pour 3 1 4767 diam one 0.5 vol 0.011 20 vel 0 0 0 0 -30 region sky)",
                  {"atoms"}, 4);
  EXPECT_EQ(cpu_.evaluate("atoms"), 183);
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix pour (on its own steps)\n"));
}

TEST_P(Grains, EachSideGoesOnFromTheOthersRestartFile) {
  const TemporaryFolder folder;
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  both(heap() + rolling + "run 40");
  cpu_.run("write_restart " + file("cpu") + " noinit");
  device_.run("write_restart " + file("device") + " noinit");
  const std::string resume = "\npair_style granular\nneighbor 0.1 bin\nfix move all nve/sphere\nrun 20";
  cpu_.run("clear\nread_restart " + file("device") + resume);
  device_.run("clear\nread_restart " + file("cpu") + resume);
  expect_on_device("pair granular");
  EXPECT_THAT(cpu_.log(), HasSubstr("Resetting peratom fix info from restart file:\n  fix style: NEIGH_HISTORY"));
  expect_same_atoms();
}

TEST_P(Grains, HistoriesOutlastARunOnTheHost) {
  both(heap() + hooke + "run 20\ngroup clump id 1:2");
  expect_reason("unfix move\nfix clump clump rigid single\ngroup rest subtract all clump\nfix move rest nve/sphere",
                "a contact with the mass of a rigid body");
  both("unfix clump\nrun 20");
  expect_on_device("pair gran/hooke/history");
  expect_same_atoms();
}

TEST_P(Grains, AListThatRunsOutOfRoomLosesNoHistory) {
  // The heap is crushed, so that each grain has ever more neighbors.
  both(heap() + hooke + R"(
    velocity all set 0 0 0 units box
    fix crush all deform 1 x erate -3.5 y erate -3.5
    run 110)");
  expect_same_atoms();
  expect_same_value("nbuild");
}

TEST_P(Grains, RollingHistoriesFollowTheCpusSorts) {
  both(heap() + rolling + "atom_modify sort 20 0.7\nrun 70");
  EXPECT_THAT(device_.log(), HasSubstr("a sort of the atoms for fix NEIGH_HISTORY_GRANULAR"));
  expect_same_atoms();
}

TEST_P(Grains, OtherSettingsStayOnTheHostWithTheirReasons) {
  const std::string law = " hertz/history 2000 NULL 5 NULL 0.9 1 ";
  both(heap() + hooke + "change_box all x delta -20 20 y delta -20 20 boundary f f f");
  expect_reason("fix wall all wall/gran" + law + "zcylinder 8 shear x 1", "a zcylinder that turns");
  expect_reason(
      "unfix wall\nvariable wide equal 9-time\nregion ball sphere 0 0 0 v_wide units box\n"
      "fix wall all wall/gran/region" +
          law + "region ball",
      "a changing shape in region ball");
  expect_reason(R"(
    unfix wall
    fix fields all property/atom temperature heatflow ghost yes
    pair_style granular
    pair_coeff * * hertz 3000 5 tangential mindlin 2000 1 0.9 heat area 2)",
                "the heat model area");
}

TEST_P(Grains, TooManyContactsWithARegionAreLammpssError) {
  both(heap() + hooke + R"(
    create_atoms 1 single 3 3 7 units box
    region cell block 2.48 3.52 2.48 3.52 6.48 7.52 units box
    fix wall all wall/gran/region hooke/history 2000 NULL 5 NULL 0.9 1 region cell
    run 0
    set atom 181 diameter 1.1)");
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run("run 5 pre no"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("Too many wallgran/region contacts")));
  }
}

MDACCEL_INSTANTIATE(Grains, Precision::full);

}  // namespace
}  // namespace mdaccel::test
