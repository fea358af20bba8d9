// Numbers that leave the range of their format, and errors that a kernel finds long before the host looks.
#include <regex>

#include "fmt/format.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// A resident run has a fused step and a step hook by hook. The run style respa offloads the run.
const std::vector<std::string> kinds_of_step{"fix 1 all nve\n", "fix 1 all nve\nfix 2 all viscous 0\n",
                                             "fix 1 all nve\nrun_style respa 1\n"};

// Atom 2 lies `distance` along x from atom 1, and moves at `speed`.
std::string two_atoms(double distance, double speed) {
  return "create_atoms 1 single 3 3 3\ncreate_atoms 1 single " + std::to_string(3 + distance) +
         " 3 3\nmass * 1\ngroup tip id 2\nvelocity tip set " + std::to_string(speed) + " 0 0\n";
}

const std::string long_box =
    "clear\natom_modify map yes\nboundary f f f\nregion box block -5 150 -2 8 -2 8\ncreate_box 1 box\n";
const std::string plain_pairs = "pair_style lj/cut 2.5\npair_coeff * * 1 1\n";

std::string pair_in_long_box(double distance, double speed, const std::string& step, const char* schedule) {
  return long_box + two_atoms(distance, speed) + plain_pairs + step + "neigh_modify " + schedule + "\n";
}

class NumberRange : public BesideCpu {
 protected:
  void expect_error(const std::string& commands, const std::string& words) {
    EXPECT_THAT([&] { device_.run(commands); }, fails_saying(words));
  }
};

TEST_P(NumberRange, AtomsThatAreNoNumbersStopTheRun) {
  for (const std::string& step : kinds_of_step) {
    for (const char* schedule : {"every 1 check yes", "delay 50", "every 50 check no", "once yes"}) {
      SCOPED_TRACE(step + schedule);
      expect_error(pair_in_long_box(0, 0, step, schedule) + "run 3", "Non-numeric atom coords");
    }
  }
}

TEST_P(NumberRange, FrozenAtomsMayLieOnTopOfEachOther) {
  both(long_box + two_atoms(0, 0) + plain_pairs + R"(
    create_atoms 1 single 20 3 3
    create_atoms 1 single 21 3 3
    group free id 3 4
    fix 1 free nve
    run 20)");
  expect_same_value("x[4]-x[3]");
}

// Step 10 leaves the atoms 1e-4 apart.
const std::string collision = long_box + two_atoms(1.0001, -20) + plain_pairs +
                              "fix 1 all nve\nfix 2 all setforce 0 0 0\nthermo_style custom step pe press\n";

TEST_P(NumberRange, AForceTooLargeForAFloatIsComputedAgainForOutput) {
  both(collision + "run 10");
  EXPECT_NEAR(device_.thermo("pe") / cpu_.thermo("pe"), 1, GetParam().precision == Precision::single ? 0.1 : 1e-7);
  EXPECT_GT(cpu_.thermo("pe"), 1e45);
}

TEST_P(NumberRange, AForceTooLargeForAFloatIsAnErrorBetweenOutputs) {
  if (GetParam().precision == Precision::full) {
    both(collision + "run 15");
    return expect_same_value("pe");
  }
  expect_error(collision + "run 15",
               "too large for a float; look for atoms on top of each other, or use double precision (step 10, atom ");
}

TEST_P(NumberRange, AKineticEnergyTooLargeForAFloatIsNotPrinted) {
  const std::string heavy =
      long_box + two_atoms(5, 1e6) + plain_pairs + "mass 1 1e30\ntimestep 1e-9\nfix 1 all nve\nthermo 1\nrun 2";
  if (GetParam().precision == Precision::single) return expect_error(heavy, "too large for single precision");
  both(heavy);
  expect_same_value("ke");
}

TEST_P(NumberRange, ListedAtomsThatDriftApartDoNotMeetAgain) {
  for (const std::string& step : kinds_of_step) {
    for (const char* schedule : {"once yes", "every 2000 check no", "delay 2000"}) {
      SCOPED_TRACE(step + schedule);
      // They end 31 apart, which floats would take for 1.
      both(pair_in_long_box(2.6, 5.68, step, schedule) + "run 1000");
      EXPECT_EQ(device_.thermo("pe"), 0);
      expect_same_value("x[2]");
    }
  }
}

TEST_P(NumberRange, AFluidThatFlowsFarKeepsItsOldLists) {
  for (const std::string& step : kinds_of_step) {
    SCOPED_TRACE(step);
    both(std::string("clear\n") + fluid + step +
         "velocity all set 25 0 0 sum yes units box\nneigh_modify once yes\nrun 40");
    expect_same_atoms();
  }
}

TEST_P(NumberRange, AnAtomThatOutrunsFloatsAtOnceIsAnError) {
  for (const std::string& step : {kinds_of_step[0], kinds_of_step[1]}) {
    const std::string shot = pair_in_long_box(2.6, 1136, step, "delay 10") + "run 5";
    if (GetParam().precision != Precision::full) {
      expect_error(shot, "or use double precision (step 2, atom 2)");
      continue;
    }
    both(shot);
    EXPECT_EQ(device_.thermo("pe"), cpu_.thermo("pe"));
  }
}

TEST_P(NumberRange, BondedTermsKeepTheirImagesBetweenRebuilds) {
  for (const std::string shape : {"block 0 6 0 6 0 6", "prism 0 6 0 6 0 6 1.5 -1 2"}) {
    // Without the wide shell of ghosts, the CPU takes an image that is not the nearest.
    for (const std::string ghosts :
         {"neighbor 2 bin\ncomm_modify cutoff 6", "neighbor 0.3 bin", "comm_modify cutoff 6"}) {
      SCOPED_TRACE(shape + ghosts);
      both(fmt::format(R"(
        clear
        atom_style angle
        region box {}
        create_box 1 box bond/types 1 angle/types 1 extra/bond/per/atom 2 extra/angle/per/atom 1 extra/special/per/atom 2
        create_atoms 1 single 1.7 3.1 3
        create_atoms 1 single 4.2 3 3.2
        create_atoms 1 single 4.3 4.4 2.9
        mass 1 1
        pair_style lj/cut 1.122
        pair_coeff * * 1 1
        bond_style harmonic
        bond_coeff 1 1 2.5
        angle_style harmonic
        angle_coeff 1 1 100
        create_bonds single/bond 1 1 2
        create_bonds single/bond 1 2 3
        create_bonds single/angle 1 1 2 3
        group tip id 2
        velocity tip set 2 0 0
        fix 1 all nve
        thermo_style custom step ebond eangle
        {}
        run 100)",
                       shape, ghosts));
      expect_same_value("ebond");
      expect_same_value("eangle");
      expect_same_atoms();
      EXPECT_LE(steps_with_copies(), 1);
    }
  }
}

TEST_P(NumberRange, AConstraintKeepsItsImageWhenItTurnsPastHalfTheBox) {
  both(R"(
    atom_style bond
    region box block 0 6 0 6 0 6
    create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
    create_atoms 1 single 2 2 3
    create_atoms 1 single 4.8 3.6 3
    mass 1 1
    pair_style lj/cut 1.122
    pair_coeff * * 1 1
    neighbor 2.5 bin
    bond_style harmonic
    bond_coeff 1 1 $(sqrt(2.8^2+1.6^2))
    create_bonds single/bond 1 1 2
    group tip id 2
    velocity tip set 1.6 -2.8 0
    fix 1 all nve
    fix 2 all shake 1e-8 50 0 b 1
    run 60)");
  expect_same_atoms();
}

TEST_P(NumberRange, LateErrorsNameTheStepTheAtomsAndTheCpusDetails) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "pair.table";
  cpu_.run(long_box + "mass 1 1\n" + plain_pairs + "pair_write 1 1 500 r 0.9 2.5 " + path + " T");
  const std::string tables = "pair_style table linear 500\npair_coeff * * " + path + " T\n";
  const std::string wall = plain_pairs + "fix wall all wall/harmonic xhi 9 0.01 1 1\n";
  for (const std::string& step : kinds_of_step) {
    for (const std::string& input : {two_atoms(1.5, -30) + tables, two_atoms(1.5, 30) + wall}) {
      SCOPED_TRACE(step + input);
      const std::string all = fmt::format("{}{}{}run 300", long_box, input, step);
      std::string expected;
      try {
        cpu_.run(all);
      } catch (const std::runtime_error& error) {
        std::cmatch words;
        ASSERT_TRUE(
            std::regex_search(error.what(), words, std::regex(R"(Pair dist.* dist 0\.\d\d\d|Particle.*surface)")));
        expected = words[0];
      }
      ASSERT_NE(expected, "");
      const bool is_wall = expected.find("wall") != std::string::npos;
      const std::string where =
          "(step " + std::to_string(static_cast<long>(cpu_.thermo("step"))) + (is_wall ? ", atom 2)" : ", atoms ");
      const bool is_on_host = is_wall && step == kinds_of_step[2];
      EXPECT_THAT([&] { device_.run(all); }, testing::ThrowsMessage<std::runtime_error>(testing::AllOf(
                                                 HasSubstr(expected), HasSubstr(is_on_host ? "" : where))));
      EXPECT_LT(device_.thermo("step"), 100) << "the error should come at the next rebuild";
    }
  }
}

MDACCEL_ON_EVERY_TARGET(NumberRange);

}  // namespace
}  // namespace mdaccel::test
