// The fixes that change atoms or bonds now and then cost nothing between their steps.
#include "tests/support/resident_fixes.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OccasionalFixes : public ResidentFixes {
 protected:
  /// Takes 30 steps, which may compile nothing. `count` is an output of the fix that must not stay 0.
  void expect_copies(long copies, const std::string& input, const std::string& count) {
    expect_resident(input + "\nthermo 5", {count, "atoms", "bonds", "angles"}, copies);
    EXPECT_GT(cpu_.evaluate(count), 0);
    EXPECT_THAT(device_.log(), Not(HasSubstr("first needed in mid-run")));
  }

  static std::string dimers() { return part("dimers") + "fix move all nve\n"; }

  VariableInEnvironment poison_{"MDACCEL_POISON", "1"};
};

TEST_P(OccasionalFixes, Evaporate) {
  expect_copies(3, melt + "fix rare all evaporate 12 40 box 5", "f_rare");
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix evaporate (on its own steps)\n"));
}

TEST_P(OccasionalFixes, EvaporateMolecules) {
  expect_copies(3, dimers() + "fix rare all evaporate 12 10 box 5 molecule yes", "f_rare");
}

TEST_P(OccasionalFixes, TheCpusSortsAreRepeatedForAFixThatPicksByOrder) {
  expect_copies(3, melt + "neigh_modify every 4 check no\natom_modify sort 18 0\nfix rare all evaporate 27 40 box 5",
                "f_rare");
  EXPECT_THAT(device_.log(), HasSubstr("copies at 1 of the rebuilds: a sort of the atoms for fix rare (evaporate)\n"));
  both("thermo_style one\nunfix rare\nfix later all evaporate 5000 40 box 5\nrun 30");
  EXPECT_EQ(steps_with_copies(), 1);
}

// So few atoms would have their bins folded, and more threads each.
TEST_P(OccasionalFixes, EmptyingTheBoxCompilesNothing) {
  expect_copies(3, melt + "change_box all x delta 0 150 y delta 0 150 units box\nfix rare all evaporate 12 240 box 5",
                "f_rare");
}

TEST_P(OccasionalFixes, DepositTheFirstMolecules) {
  expect_copies(4, dimers() + R"(
    delete_atoms group all
    bond_coeff * 20 1.1
    fix rare all deposit 3 0 12 5 region box mol dimer near 1.5 vx -1 1
    compute_modify thermo_temp dynamic/dof yes extra/dof 0)",
                "f_rare");
}

TEST_P(OccasionalFixes, AtomSwap) {
  expect_copies(4, melt + "pair_coeff 2 2 0.7 1.05\nfix rare all atom/swap 12 4 5 2.0 types 1 2", "f_rare[2]");
}

TEST_P(OccasionalFixes, GrandCanonicalMoves) {
  const std::string gcmc = "fix rare all gcmc 12 6 6 1 5 2.0 -20 0.1";
  expect_copies(4, melt + gcmc, "f_rare[6]");
  expect_copies(4, "unfix rare\n" + gcmc + " full_energy", "f_rare[6]");
}

TEST_P(OccasionalFixes, BalanceUnderABarostat) {
  expect_copies(3, liquid + "fix 1 all npt temp 2 2 0.5 iso 5 5 2\nfix rare all balance 12 0.9 shift z 5 1.0",
                "f_rare");
}

TEST_P(OccasionalFixes, CreateBondsAndTheFirstAngles) {
  expect_copies(3, dimers() + "fix rare all bond/create 12 1 2 1.05 2 iparam 1 3 jparam 1 3 atype 1 prob 0.5 7",
                "f_rare[2]");
  EXPECT_GT(cpu_.evaluate("angles"), 0);
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix bond/create (every 12 steps)\n"));
}

TEST_P(OccasionalFixes, CreateBondsAtAnAngle) {
  expect_copies(3, dimers() + "fix rare all bond/create/angle 12 1 2 1.05 2 iparam 1 3 jparam 1 3 aconstrain 140 180",
                "f_rare[2]");
}

TEST_P(OccasionalFixes, BreakBonds) { expect_copies(3, dimers() + "fix rare all bond/break 12 1 1.1", "f_rare[2]"); }

// The first step numbers the molecules, and the atoms that react on steps 12 and 24 are released on 17 and 29.
TEST_P(OccasionalFixes, ReactWithStabilization) {
  expect_copies(6, part("dimers") + R"(
    variable reaction string "join all 12 0 1.05 apart joined ${parts}/dimers/join.map"
    fix rare all bond/react stabilization yes calm 0.030000000000000000 react ${reaction} prob 0.5 7 stabilize_steps 4
    fix move calm_REACT nve)",
                "f_rare[1]");
  both(
      "compute molecules all property/atom mol\ncompute sum all reduce sum c_molecules\nthermo_style custom c_sum\nrun "
      "0");
  expect_same_value("c_sum");
}

// The wall acts between the reaction that deletes atoms and the rebuild.
TEST_P(OccasionalFixes, ReactAndDeleteAtoms) {
  expect_copies(4, dimers() + R"(
    change_box all y delta -0.1 0.1 boundary p f p
    fix rare all bond/react react trim all 12 0 1.05 apart trimmed ${parts}/dimers/trim.map
    fix wall all wall/reflect ylo 0.4 yhi 5.6)",
                "f_rare[1]");
}

TEST_P(OccasionalFixes, TheHostRunsAheadAndTheForceKernelIntegrates) {
  const VariableInEnvironment profile("MDACCEL_PROFILE", "1");
  both(part("dimers") + R"(
    bond_style none
    angle_style none
    special_bonds lj/coul 1 1 1
    timestep 0.001
    fix move all nve
    fix boil all evaporate 50 2 box 5 molecule yes
    fix glue all bond/create 70 1 2 0.5 2
    run 120)");
  expect_same_atoms();
  EXPECT_EQ(steps_with_copies(), 4);
  EXPECT_LT(device_.last_numbers("waited (\\d+) times").at(0), 80);
  EXPECT_LT(device_.last_numbers("kernel run_tasks +(\\d+) launches").at(0), 15);
}

MDACCEL_INSTANTIATE(OccasionalFixes, Precision::full);

}  // namespace
}  // namespace mdaccel::test
