// Rebuilds, faults and interruptions that meet a host which is ahead of the device.
#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using HaltsAhead = StepsAhead;

TEST_P(HaltsAhead, RunsAreHaltedContinuedAndInterrupted) {
  const TemporaryFolder folder;
  const std::string barostat = "fix 1 all npt temp 2 3 0.3 aniso 4 5 1\n";
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  both(two_groups + barostat);
  cpu_.run("restart 37 " + file("cpu.*"));
  device_.run("restart 37 " + file("device.*"));
  expect_same_run("", of_barostat, R"(
    run 60 start 0 stop 200 post no
    run 45 start 0 stop 200 pre no post no
    run 60 pre no post no every 25 "velocity two scale 2.0")");
  expect_same_run("restart 0\nvariable late equal step+0*vol\nfix stop all halt 13 v_late > 200 error continue",
                  of_barostat);
  EXPECT_EQ(device_.evaluate("step"), 208);
  cpu_.run("clear\nread_restart " + file("cpu.111"));
  device_.run("clear\nread_restart " + file("device.111"));
  expect_same_run("neigh_modify every 2 delay 4 check yes\n" + barostat, of_barostat);
  expect_host_was_ahead();
}

const std::string fixes_with_arrays = R"(
  fix 1 all nve/limit 0.02
  fix tether two spring/self 0.5
  fix kept one store/force
  compute load all reduce sumsq f_kept[1]
)";

// The ghosts and the lists grow by far more than the room that a rebuild leaves them.
TEST_P(HaltsAhead, ARebuildOutgrowsItsRoom) {
  const std::string gas = two_groups + "change_box all x scale 2 y scale 2 z scale 2 remap\n" + fixes_with_arrays;
  const std::string squeeze = "fix squeeze all deform 20 x scale 0.5 y scale 0.5 z scale 0.5";
  expect_same_run(gas + squeeze, "f_1 f_tether c_load");
  expect_same_run("clear\n" + gas + squeeze + "\nfix bath one langevin 0 0 2 77 tally yes",
                  "f_1 f_tether c_load f_bath");
}

TEST_P(HaltsAhead, AtomsLeaveTheBox) {
  const std::string leaky = "boundary p p f\n" + two_groups + fixes_with_arrays;
  expect_same_run(leaky + "atom_modify sort 30 0", "atoms f_1 f_tether c_load");
  EXPECT_LT(cpu_.evaluate("atoms"), 490);
  expect_same_run("clear\n" + leaky + "fix bath one langevin 0 0 2 77 tally yes", "atoms f_1 f_tether c_load f_bath");
  expect_same_run("clear\nboundary p p f\n" + two_groups + "fix 1 all npt temp 2 2 0.3 x 2 2 1",
                  "atoms " + of_barostat);
}

TEST_P(HaltsAhead, ConstraintsOutlastFailedRebuilds) {
  expect_same_run(water() + R"(
    kspace_style none
    pair_style lj/cut 5.0
    pair_coeff * * 0.0 1.0
    pair_coeff 1 1 0.15535 3.166
    change_box all boundary p p f z delta -6 6 x scale 1.5 y scale 1.5 remap units box
    neighbor 1.0 bin
    create_atoms 1 single 5 5 22 units box
    group stray id 649
    velocity stray set 0 0 0.08 units box
    fix move all nvt temp 300 300 20
    fix squeeze all deform 1 x scale 0.8 y scale 0.8)",
                  "atoms f_move", "run 80");
  EXPECT_THAT(device_.log(), HasSubstr("an atom that left its part of the box"));
}

TEST_P(HaltsAhead, AFaultNamesItsStepAndAtomAndTheInstanceGoesOn) {
  both(two_groups + R"(
    change_box all boundary p p f z delta -3 3
    create_atoms 1 single 4 4 -4 units box
    group stray id 501
    velocity stray set 0 0 -1.1 units box
    neighbor 2.5 bin
    fix 1 all nvt temp 2 2 0.3
    fix wall all wall/harmonic zlo -4.06 0.1 1.0 0.01 units box)");
  EXPECT_THAT(error_of(cpu_, "run 200"), HasSubstr("Particle on or inside fix wall surface"));
  const auto step = static_cast<long>(cpu_.evaluate("step"));
  EXPECT_THAT(error_of(device_, "run 200"),
              HasSubstr("fix wall surface (step " + std::to_string(step) + ", atom 501)"));
  EXPECT_GT(device_.evaluate("step"), step + 5);

  // The atoms are where the device has stopped, and a CPU run from there must agree.
  const TemporaryFolder folder;
  const std::string file = (folder.path() / "state").string();
  device_.run("unfix wall\nwrite_restart " + file);
  cpu_.run("clear\nread_restart " + file + "\nfix 1 all nvt temp 2 2 0.3");
  expect_same_run("neighbor 0.3 bin\nneigh_modify every 1 delay 0 check yes", "f_1 f_1[*]", "run 40");
}

TEST_P(HaltsAhead, AZeroTemperatureIsTheCpusError) {
  both(two_groups + "velocity all set 0 0 0");
  for (const auto& [fix, words] : {std::pair("temp/berendsen 1 1 0.1", "for fix temp/berendsen must not be 0.0"),
                                   {"temp/rescale 3 1 1 0.1 1", "for fix temp/rescale cannot be 0.0"}}) {
    both(std::string("fix 1 all ") + fix);
    for (Lammps* lammps : {&cpu_, &device_}) EXPECT_THAT(error_of(*lammps, "run 30"), HasSubstr(words));
    both("unfix 1");
  }
}

// The squares of these velocities overflow.
TEST_P(HaltsAhead, ANonNumericPressureIsTheCpusError) {
  both(two_groups + R"input(
    variable kick equal (step==9)*1e200
    fix 1 all nph iso 4 4 1
    fix kick two addforce v_kick 0 0)input");
  EXPECT_THAT(error_of(cpu_, "run 50"), HasSubstr("Non-numeric pressure"));
  EXPECT_THAT(error_of(device_, "run 50"), HasSubstr("Non-numeric pressure - simulation unstable (step 9)"));
}

TEST_P(HaltsAhead, RandomForcesDoNotDependOnTheOutputInterval) {
  const std::string bath = "fix 1 all nve\nfix bath all langevin 1 3 0.5 77";
  const std::string pairs = R"(
    comm_modify vel yes
    pair_style hybrid/overlay lj/cut 2.5 dpd/tstat 1 3 1.5 34387
    pair_coeff * * lj/cut 1.0 1.0
    pair_coeff * * dpd/tstat 4.5
    fix 1 all nve)";
  for (const std::string& noise : {bath, pairs}) {
    const auto positions_with = [&](const char* interval) {
      // Without energies, both runs use the same force kernel.
      device_.run("clear\n" + two_groups);
      device_.run(noise + "\nthermo_style custom step");
      device_.run(interval);
      device_.run("run 120");
      return device_.per_atom("x");
    };
    const std::vector<double> in_lockstep = positions_with("thermo 1");
    EXPECT_EQ(relative_error(positions_with("thermo 0"), in_lockstep), 0) << noise;
    expect_host_was_ahead();
  }
}

MDACCEL_INSTANTIATE(HaltsAhead, Precision::full);

}  // namespace
}  // namespace mdaccel::test
