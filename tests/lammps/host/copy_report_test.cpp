// The report names whatever makes atoms be copied, and nothing else.
#include <sstream>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CopyReport : public BesideCpu {
 protected:
  void run(const std::string& commands) {
    start_ = device_.log().size();
    device_.run(commands);
  }

  std::string output() { return device_.log().substr(start_); }

  /// The rest of each of the last commands' lines that start so.
  std::vector<std::string> lines(const std::string& start) {
    const std::string prefix = "mdaccel: " + start;
    std::vector<std::string> found;
    std::istringstream text(output());
    for (std::string line; std::getline(text, line);) {
      if (line.rfind(prefix, 0) == 0) found.push_back(line.substr(prefix.size()));
    }
    return found;
  }

  void expect_no_copies() {
    EXPECT_THAT(lines("on host: "), ElementsAre("none"));
    EXPECT_THAT(lines("copies "), IsEmpty());
    EXPECT_EQ(steps_with_copies(), 1);
  }

  void expect_offloaded_because(const std::string& words, long steps) {
    EXPECT_THAT(lines("atoms stay on the host because "), ElementsAre(HasSubstr(words)));
    EXPECT_THAT(device_.last_numbers("(\\d+) steps, (\\d+) with"), ElementsAre(steps, steps));
  }

 private:
  std::size_t start_ = 0;
};

TEST_P(CopyReport, NamesAComputeBehindThermo) {
  run(melt + "suffix off\ncompute m all msd\nsuffix on\nthermo_style custom step temp c_m[4]\nthermo 2\nrun 10");
  EXPECT_THAT(lines("on host: "), ElementsAre("compute msd (every 2 steps)"));
  EXPECT_THAT(lines("copies "), ElementsAre("every 2 steps: thermo reads compute m (msd)"));
  EXPECT_EQ(steps_with_copies(), 5);
}

TEST_P(CopyReport, NamesTheComputeThatThermoModifyChose) {
  run(melt +
      "suffix off\ncompute t all temp/profile 1 0 0 z 4\nsuffix on\n"
      "thermo_style custom step temp press\nthermo_modify temp t\nthermo 5\nrun 10");
  EXPECT_THAT(lines("on host: "), ElementsAre("compute temp/profile (every 5 steps)"));
  EXPECT_THAT(
      lines("copies every 5 steps: thermo reads "),
      ElementsAre("compute t (temp/profile)", "compute thermo_press (pressure), which reads compute t (temp/profile)"));
}

TEST_P(CopyReport, NamesAVariableBehindAnObserver) {
  run(melt + "variable v equal is_file(none)\nvariable w equal 2*v_v+vol\nfix mean all ave/time 1 5 5 v_w\nrun 10");
  EXPECT_THAT(lines("on host: "), ElementsAre("fix ave/time (every step), variable equal (every step)"));
  EXPECT_THAT(
      lines("copies "),
      ElementsAre("every step: fix mean (ave/time) reads variable w, which reads variable v, which reads is_file()"));
  EXPECT_EQ(steps_with_copies(), 10);
}

TEST_P(CopyReport, NamesAVariableBehindAFixOnTheDevice) {
  run(melt + "variable goal equal 1+is_file(none)\nfix cool all temp/rescale 5 v_goal 1 0.01 1\nrun 10");
  EXPECT_THAT(lines("on device: "), ElementsAre("pair lj/cut, fix nve, fix temp/rescale"));
  EXPECT_THAT(lines("on host: "), ElementsAre("variable equal (every 5 steps)"));
  EXPECT_THAT(lines("copies "),
              ElementsAre("every 5 steps: fix cool (temp/rescale) reads variable goal, which reads is_file()"));
  EXPECT_EQ(steps_with_copies(), 2);
}

TEST_P(CopyReport, NamesFixesFilesAndKeywords) {
  const TemporaryFolder folder;
  run(melt +
      "variable unused equal xcm(all,x)\nvariable flag equal is_file(none)\nsuffix off\nfix fall all gravity 1 vector "
      "0 0 1\nsuffix on\ndump film all xyz "
      "4 /dev/null\nrestart "
      "8 " +
      (folder.path() / "state").string() + "\nthermo_style custom step v_flag f_fall\nthermo 2\nrun 10");
  EXPECT_THAT(lines("on host: "), ElementsAre("fix gravity (every step), variable equal (every 2 steps), "
                                              "dump xyz (every 4 steps), restart (every 8 steps)"));
  EXPECT_THAT(lines("copies "), ElementsAre("every step: fix fall (gravity)",
                                            "every 2 steps: thermo reads variable flag, which reads is_file()",
                                            "every 4 steps: dump film (xyz)", "every 8 steps: restart"));
}

TEST_P(CopyReport, NamesARebuildForAnAtomThatLeaves) {
  run("boundary p p f\n" + melt + "thermo_modify lost ignore\nrun 20");
  EXPECT_GT(steps_with_copies(), 1);
  EXPECT_THAT(lines("copies at "), ElementsAre(HasSubstr(" of the rebuilds: an atom that left its part of the box")));
}

TEST_P(CopyReport, LeavesOutAFixThatCopiesNothing) {
  run(melt + R"input(
    variable v equal vol
    fix 2 all ave/time 1 5 5 v_v
    fix 3 all print 1 "$(temp)" screen no
    fix 4 all halt 1 v_v < 0
    run 10)input");
  expect_no_copies();
}

TEST_P(CopyReport, WhatNothingUsesCopiesNothing) {
  run(melt + R"input(
    suffix off
    compute layers all temp/profile 1 0 0 z 4
    compute shells all rdf 10
    suffix on
    compute squeeze all pressure layers
    variable center equal xcm(all,x)+c_layers
    thermo 1
    run 10)input");
  expect_no_copies();
}

TEST_P(CopyReport, NamesTheComputesThatAreInvokedOnTheDevice) {
  run(melt + R"input(
    compute unused all temp/com
    compute center all com
    compute motion all ke
    compute flat all temp/partial 1 1 0
    variable doubled equal 2*c_motion
    fix cool all temp/rescale 5 1 1 0.01 1
    fix_modify cool temp flat
    fix own all temp/berendsen 1 1 1
    fix say all print 5 "${doubled}" screen no
    thermo_style custom step temp c_center[1]
    run 10)input");
  EXPECT_THAT(lines("on device: "), ElementsAre("pair lj/cut, fix nve, fix temp/rescale, fix temp/berendsen, "
                                                "compute com, compute ke, compute temp/partial"));
  expect_no_copies();
}

TEST_P(CopyReport, AHaltInAMinimizationCopiesOnlyOnItsSteps) {
  run(melt + "variable far equal is_file(none)\nfix stop all halt 4 v_far < -100\nminimize 0 0 8 1000");
  EXPECT_THAT(lines("copies "),
              ElementsAre("every 4 steps: fix stop (halt) reads variable far, which reads is_file()"));
  EXPECT_EQ(steps_with_copies(), 2);
}

TEST_P(CopyReport, EveryOffloadedRunSaysWhy) {
  const TemporaryFolder folder;
  const std::string frames = (folder.path() / "frames").string();
  run(melt + "dump 1 all atom 2 " + frames + "\nrun 4\nundump 1");
  run("rerun " + frames + " dump x y z");
  expect_offloaded_because("rerun", 3);
  run("run_style respa 2 2\nrun 4\nrun_style verlet");
  expect_offloaded_because("run_style respa runs there", 4);
  run("min_style hftn\nminimize 0 0 3 100");
  expect_offloaded_because("min_style hftn runs there", 3);
  run("unfix 1\nsuffix off\nfix body all rigid/nph single iso 1 1 5\nrun 4");
  expect_offloaded_because("fix rigid/nph changes the box there (ID body)", 4);
}

TEST_P(CopyReport, SaysWhyARunWithoutSetUpStaysOffloaded) {
  run(melt + "neigh_modify every 10 check no\ngroup front type 1\natom_modify first front\nrun 3");
  run("atom_modify first all\nrun 4 pre no");
  expect_offloaded_because("no set-up", 4);
}

TEST_P(CopyReport, NamesTheFixThatFlipsTheBox) {
  run(melt + "change_box all triclinic xy final 2.45 remap\nfix shear all deform 1 xy erate 0.5\nrun 10");
  EXPECT_THAT(lines("copies "), ElementsAre("at 1 of the rebuilds: a flip of the box by fix shear (deform)"));
  EXPECT_EQ(steps_with_copies(), 2);
}

TEST_P(CopyReport, ARunWithNothingOnTheDeviceWarns) {
  const std::string warning = "WARNING: mdaccel has nothing to run on the device";
  run(melt + "run 5");
  EXPECT_THAT(output(), testing::Not(HasSubstr(warning)));
  run("pair_style morse/smooth/linear 2.5\npair_coeff * * 1 2 1.1\nrun 5");
  EXPECT_THAT(output(), HasSubstr(warning));
  expect_offloaded_because("pair morse/smooth/linear runs there", 5);
  EXPECT_THAT(lines("nothing ran on the device"), testing::SizeIs(1));
}

TEST_P(CopyReport, CountsTheWaitsOfEachRun) {
  const auto waits_of = [&](const std::string& commands) {
    run(commands);
    return device_.last_numbers("the host waited (\\d+) times for the device").at(0);
  };
  run(melt + "neigh_modify once yes\ntimestep 0.0001\nrun 0");
  const long quiet = waits_of("run 20");
  EXPECT_GT(quiet, 0);
  EXPECT_EQ(waits_of("run 20"), quiet);
  EXPECT_GE(waits_of("thermo 1\nrun 20"), quiet + 19);
}

MDACCEL_INSTANTIATE(CopyReport, Precision::full);

}  // namespace
}  // namespace mdaccel::test
