// fix electron/stopping, fix drag and fix spring/rg.
#include <fstream>

#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

class StoppingAndPulling : public FixesAhead {
 protected:
  StoppingAndPulling() { std::ofstream(table_) << "0.5 0.1 0.3\n3 0.5 0.4\n8 0.6 1\n20 2 1.5\n90 3 4\n"; }

  std::string stopping(const std::string& group, const std::string& keywords) const {
    return "\nfix electrons " + group + " electron/stopping 2 " + table_ + " " + keywords + "\n";
  }

 private:
  TemporaryFolder folder_;
  std::string table_ = folder_.path() / "table";
};

TEST_P(StoppingAndPulling, StoppingLeavesTheTimestepOnTheDevice) {
  expect_resident_run(
      two_groups + "fix 1 all nve\nfix pace all dt/reset 1 NULL NULL 0.03 units box" + stopping("all", ""),
      "f_electrons dt time", "run 10\nrun 120");
  expect_host_was_ahead();
}

// The CPU style makes its first list only after the first step's drift, so the atoms here start at a rebuild.
TEST_P(StoppingAndPulling, StoppingSparesAtomsWithFewNeighborsOrOutsideItsRegion) {
  const std::string fixes = R"(
    neigh_modify every 1 delay 0 check no
    region half block INF 3 INF INF INF INF
    fix 1 all nve)";
  expect_resident_run(two_groups + fixes + stopping("one", "minneigh 78 region half"), "f_electrons", "run 20");
  EXPECT_GT(device_.evaluate("f_electrons"), 0);
  expect_resident_run(two_groups + R"(
    pair_style hybrid/overlay lj/cut 1.2 lj/cut 2.5
    pair_coeff * * lj/cut 1 0.5 1
    pair_coeff * * lj/cut 2 0.5 1)" +
                          fixes + stopping("all", "minneigh 78"),
                      "f_electrons", "run 20");
}

// The pair loop has only each step's partners here, and carbon's bonds are shorter than LAMMPS's lists.
TEST_P(StoppingAndPulling, StoppingCountsAsFarAsLammpsUnderAThreeBodyPotential) {
  expect_resident_run("variable lattice index 'diamond 4.36'\nvariable cells index 3\nvariable types index 2\n" +
                          part("crystal") + "pair_style tersoff\npair_coeff * * " +
                          (lammps_source() / "potentials/SiC.tersoff").string() + R"( Si C
    velocity all scale 20000
    timestep 0.0005
    neigh_modify check no
    fix 1 all nve)" + stopping("all", "minneigh 18"),
                      "f_electrons", "run 10");
  EXPECT_GT(device_.evaluate("f_electrons"), 0);
}

TEST_P(StoppingAndPulling, StoppingCountsOnTheHostWhereNoListShowsAllNeighbors) {
  expect_same_run(two_groups + R"(
    pair_style hybrid lj/cut 2.5 lj/cut 2
    pair_coeff * * lj/cut 1 1 1
    pair_coeff 1 2 lj/cut 2 1 1
    fix 1 all nve)" + stopping("all", "minneigh 0"),
                  "f_electrons", "run 5");
  both(stopping("all", "minneigh 60") + "run 5");
  expect_same_value("f_electrons");
  EXPECT_THAT(device_.log(), testing::HasSubstr("is on the host because minneigh with this force field"));
}

TEST_P(StoppingAndPulling, AnAtomAboveTheTableIsAnError) {
  const std::string input =
      melt + "group struck id 7\nvelocity struck set 30 0 0 units box" + stopping("all", "") + "run 5";
  EXPECT_THAT(error_of(cpu_, input), testing::HasSubstr("kinetic energy too high"));
  EXPECT_THAT(error_of(device_, input), testing::ContainsRegex("kinetic energy too high.*step 1, atom 7"));
}

TEST_P(StoppingAndPulling, DragAndGyrationNeedNoWaits) {
  expect_resident_run(two_groups + R"(
    change_box all triclinic xy final 2 yz final -1 remap
    set atom 1*40 image 1 0 -1
    group blob id 1:90
    fix 1 all npt temp 2 2 0.3 iso 4 4 2
    fix pull one drag 1 NULL 20 1.5 2
    fix shape blob spring/rg 40 3
    fix hold two spring/rg 300 NULL)",
                      "f_pull[*] f_shape f_hold");
  expect_host_was_ahead();
}

MDACCEL_INSTANTIATE(StoppingAndPulling, Precision::full);

}  // namespace
}  // namespace mdaccel::test
