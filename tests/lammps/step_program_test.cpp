// Runs in which the host records steps ahead of the device: output is rare, and rebuilds are many.
#include <sstream>

#include "lammps/core/bind/session.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string two_groups = std::string(fluid) + "group one type 1\ngroup two type 2\n";
const std::string tilted_liquid =
    two_groups + "change_box all triclinic xy final 0.9 xz final -0.5 yz final 0.4 remap\n";

// The net charge gives the k-space energy a term that depends on the volume.
const std::string charged_liquid = "atom_style charge\n" + two_groups + R"(
  set type 1 charge 0.3
  set type 2 charge -0.6
  pair_style lj/cut/coul/long 2.5
  pair_coeff * * 1.0 1.0
  pair_modify table 0
)";

/// Returns 216 molecules of rigid water. With fewer, the box is not twice as long as the cutoff and the skin.
std::string water() {
  return R"(
    units real
    atom_style full
    lattice sc 3.1 origin 0.5 0.5 0.5
    region box block 0 6 0 6 0 6
    create_box 2 box bond/types 1 angle/types 1 extra/bond/per/atom 2 extra/angle/per/atom 1 extra/special/per/atom 2
    mass 1 15.9994
    mass 2 1.008
    molecule water )" +
         (conformance_parts() / "water.mol").string() + R"(
    create_atoms 0 box mol water 1618
    bond_style zero
    bond_coeff 1 1.0
    angle_style zero
    angle_coeff 1 109.47
    pair_style lj/cut/coul/long 7.0
  )" + part("water-coefficients") +
         R"(
    kspace_style pppm 1e-3
    velocity all create 300 2718 loop geom
    neighbor 2.0 bin
    neigh_modify every 1 delay 0 check yes
    fix stiff all shake 1e-10 100 0 b 1 a 1
  )";
}

/// Returns the lines of a log that hold only numbers, which are the thermo output.
std::vector<std::vector<double>> table_of(const std::string& log) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::vector<double> row;
    for (double value = 0; words >> value;) row.push_back(value);
    if (words.eof() && row.size() > 2) rows.push_back(row);
  }
  return rows;
}

class StepsAhead : public BesideCpu {
 protected:
  long waits() { return device_.last_numbers("the host waited (\\d+) times for the device").at(0); }
  long rebuilds() { return device_.last_numbers("Neighbor list builds = (\\d+)").at(0); }

  /// Runs an input on both sides, and compares the atoms and each number of the thermo output, which has `columns` too.
  void expect_same_run(const std::string& input, const std::string& columns, const std::string& runs = "run 120") {
    const std::size_t cpu_start = cpu_.log().size();
    const std::size_t device_start = device_.log().size();
    both(input + "\nthermo_style custom step " + columns +
         " temp pe press pxy ecouple nbuild ndanger xlo xhi ylo yhi zlo zhi xy xz yz\n"
         "thermo_modify format float %.15g lost ignore\nthermo 50\n" +
         runs);
    const std::string log = device_.log().substr(device_start);
    const auto expected = table_of(cpu_.log().substr(cpu_start));
    const auto found = table_of(log);
    ASSERT_GE(expected.size(), 2U);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t row = 0; row < expected.size(); ++row) {
      ASSERT_EQ(found[row].size(), expected[row].size());
      for (std::size_t k = 0; k < expected[row].size(); ++k) {
        ASSERT_NEAR(found[row][k], expected[row][k], drift_tolerance() * std::max(std::abs(expected[row][k]), 1e-2))
            << "step " << expected[row][0] << ", column " << k << " of step " << columns;
      }
    }
    expect_same_atoms();
    EXPECT_THAT(log, Not(HasSubstr("atoms stay on the host")));
    EXPECT_THAT(log, Not(HasSubstr("has no device version")));
  }

  /// Checks that the last run, of 120 steps, had many rebuilds and yet left most steps without a wait.
  void expect_host_was_ahead() {
    EXPECT_GE(rebuilds(), 8);
    EXPECT_LT(waits(), 80);
  }

  /// Returns the message with which the commands fail.
  static std::string error_of(Lammps& lammps, const std::string& commands) {
    try {
      lammps.run(commands);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "no error";
  }
};

const std::string of_barostat = "c_1_press c_1_press[*] c_1_temp c_1_temp[*] f_1 f_1[*]";

TEST_P(StepsAhead, WaterWaitsAtMostOnceForEachRebuild) {
  device_.run(water() + R"(
    fix move all npt temp 300 300 20 iso 1 1 1000
    timestep 0.5
    run 100
    timestep 2.0
    run 200
    run 20)");
  // After a rebuild, the end of a run also fetches the image flags and the positions at that rebuild.
  ASSERT_GE(rebuilds(), 1);
  const long at_the_end = waits() - rebuilds();
  EXPECT_LE(at_the_end, 8);
  device_.run("run 1000");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut/coul/long, kspace pppm, fix shake, fix npt\n"));
  EXPECT_GT(rebuilds(), 50);
  EXPECT_LE(waits() - at_the_end, rebuilds());
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(StepsAhead, TheReportCountsTheWaitsThatTheDeviceDoes) {
  device_.run(two_groups + "fix 1 all npt temp 2 2 0.3 iso 1 1 1\nthermo 25\nrun 10");
  // A dynamic cast would need type information that only the plugin has.
  const auto* fix = static_cast<LAMMPS_NS::FixGPU*>(
      static_cast<LAMMPS_NS::LAMMPS*>(device_.handle())->modify->get_fix_by_id("package_gpu"));
  const geryon::Counters& counters = fix->session().context().device().counters();
  const std::size_t before = counters.waits;
  // The report leaves out the waits of a set-up.
  device_.run("run 60 pre no");
  EXPECT_GT(waits(), 0);
  EXPECT_EQ(waits(), counters.waits - before);
}

TEST_P(StepsAhead, ThermostatChains) {
  expect_same_run(two_groups + "fix 1 all nvt temp 2.5 1.5 0.2 tchain 1 drag 0.5", "c_1_temp f_1 f_1[*]",
                  "run 120 start 0 stop 400");
  expect_host_was_ahead();
  expect_same_run(R"(
    unfix 1
    compute flat two temp/partial 1 0 1
    fix 1 one nvt temp 1 3 0.2 tchain 10 tloop 3
    fix 2 two nvt temp 3 2 0.4
    fix_modify 2 temp flat)",
                  "c_1_temp c_flat f_1 f_1[*] f_2 f_2[*]", "run 120 start 100 stop 300");
  expect_host_was_ahead();
  // This chain is too long for the device.
  expect_same_run("unfix 1\nfix 1 one nvt temp 2 2 0.2 tchain 11", "f_1 f_1[*] f_2", "run 30");
}

TEST_P(StepsAhead, OrthogonalBarostats) {
  for (const char* settings : {"npt temp 2 2.5 0.3 iso 4 6 1 pchain 0",
                               "npt temp 2 2 0.3 aniso 5 3 1 pchain 1 ploop 3 tloop 2 mtk no drag 0.3",
                               "nph x 3 5 1 z 3 5 1 y 6 4 2 couple xz nreset 17 fixedpoint 1 -2 3 pchain 10 ptemp 1.7",
                               "npt temp 2 2 0.3 y 4 5 1 dilate one"}) {
    SCOPED_TRACE(settings);
    expect_same_run("clear\n" + two_groups + "pair_modify tail yes\nfix 1 all " + settings, of_barostat);
    expect_host_was_ahead();
  }
}

TEST_P(StepsAhead, TriclinicBarostats) {
  for (const char* settings :
       {"npt temp 2 2 0.3 tri 4 5 1 nreset 11", "nph aniso 4 5 1 scalexy no scalexz yes scaleyz no",
        "npt temp 2 2 0.3 y 4 4 1 z 5 4 1 xz 0.3 -0.2 2 scalexy yes scaleyz yes flip no"}) {
    SCOPED_TRACE(settings);
    expect_same_run("clear\n" + tilted_liquid + "fix 1 all " + settings, of_barostat);
    expect_host_was_ahead();
  }
}

TEST_P(StepsAhead, ABarostatFlipsTheBox) {
  expect_same_run(two_groups + R"input(
    change_box all triclinic xy final $(0.55*lx) remap units box
    fix 1 all npt temp 2 2 0.3 xy -5 -5 0.5 nreset 7
    fix tether two spring/self 0.5)input",
                  of_barostat + " f_tether");
  EXPECT_THAT(device_.log(), HasSubstr("a flip of the box by fix 1 (npt)"));
}

TEST_P(StepsAhead, BarostatsInTwoDimensions) {
  both(R"(
    dimension 2
    lattice hex 0.8
    region box prism 0 16 0 9 -0.1 0.1 1 0 0
    create_box 2 box
    create_atoms 1 box
    mass * 1.0
    velocity all create 2.5 2718 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 1.0
    neigh_modify every 1 delay 0 check yes)");
  for (const char* settings : {"iso 3 4 1", "tri 4 3 1"}) {
    SCOPED_TRACE(settings);
    expect_same_run(std::string("fix 1 all npt temp 2 2 0.3 ") + settings + "\nfix plane all enforce2d", of_barostat);
    expect_host_was_ahead();
    both("unfix 1\nunfix plane");
  }
}

TEST_P(StepsAhead, ABarostatMeasuresAtomsThatOtherFixesMove) {
  expect_same_run(two_groups + R"(
    fix 1 one npt temp 2 2 0.3 aniso 4 4 1
    fix 2 two nve
    fix 3 two temp/berendsen 3 2 0.2)",
                  of_barostat + " f_3");
  expect_host_was_ahead();
  expect_same_run("unfix 3\ncompute flat all temp/partial 1 1 0\nfix_modify 1 temp flat",
                  "c_1_press c_1_press[*] c_flat f_1 f_1[*]");
  expect_host_was_ahead();
}

TEST_P(StepsAhead, FixesThatShareATemperatureLeaveItAsTheLastOfThemDoes) {
  expect_same_run(two_groups + R"(
    fix cool all temp/rescale 1 2 2 0 0.5
    fix warm all temp/berendsen 3 3 0.1
    fix 1 all nph iso 4 4 1
    fix_modify warm temp 1_temp)",
                  "c_1_press f_1 f_cool f_warm");
}

TEST_P(StepsAhead, ABarostatBesideADeformation) {
  const std::string start = "clear\n" + two_groups + R"input(
    variable shift equal 0.3*sin(0.02*elapsed)
    variable rate equal 0.006*cos(0.02*elapsed)/dt
    fix 1 all npt temp 2 2 0.3 z 4 4 1
  )input";
  for (const char* settings : {"1 x erate 0.1 y volume", "7 x trate -0.1 y wiggle 0.2 0.5 units box",
                               "1 x variable v_shift v_rate remap none units box"}) {
    SCOPED_TRACE(settings);
    expect_same_run(start + "fix strain all deform " + settings, of_barostat);
    expect_host_was_ahead();
  }
  expect_same_run(start + "change_box all boundary p s p\nfix strain all deform 3 x erate 0.1", of_barostat);
}

TEST_P(StepsAhead, RelaxationsFollowRampsAndVariables) {
  expect_same_run(two_groups + R"input(
    variable goal equal 2+sin(0.05*step)
    fix 1 all press/berendsen x 4 6 0.5 y 4 6 0.5 z 5 3 1 couple xy modulus 30
    fix 2 all nve
    fix 3 one temp/berendsen v_goal 1 0.1
    fix 4 two temp/rescale 5 1.5 2.5 0.05 0.6)input",
                  "c_1_press c_1_press[*] c_3_temp c_4_temp f_3 f_4", "run 120 start 0 stop 200");
  expect_host_was_ahead();
  expect_same_run(R"(
    fix 1 one press/berendsen iso 4 6 0.5 modulus 30 dilate partial
    fix 3 one temp/berendsen 1 3 0.1
    fix 4 two temp/rescale 10 v_goal 1 0.05 1.0)",
                  "c_1_press c_1_temp c_3_temp c_4_temp f_3 f_4");
  expect_host_was_ahead();
}

TEST_P(StepsAhead, KSpaceFollowsTheBox) {
  const std::string barostat = "\nfix 1 all npt temp 2 2 0.3 x 4 4 1\nfix strain all deform 5 y erate 0.2";
  const std::string mesh = "kspace_style pppm 1e-3\nkspace_modify mesh 12 12 12 gewald 1.0";
  for (const std::string& solver : {std::string("kspace_style ewald 1e-2"), mesh, mesh + " diff ad",
                                    "change_box all boundary p p f z delta -2 2\n" + mesh + " slab 3.0"}) {
    SCOPED_TRACE(solver);
    both("clear\n" + charged_liquid);
    expect_same_run(solver + barostat, of_barostat + " elong", "run 50");
  }
  expect_same_run("compute each all pe/atom kspace\ncompute sum all reduce sum c_each", "c_sum elong", "run 10");
}

TEST_P(StepsAhead, VariablesSeeThePresentBoxAndComputes) {
  expect_same_run(two_groups + R"input(
    variable squeeze equal 5*(lx-8.4)
    variable goal equal 2+0.1*c_1_temp+f_1[7]
    fix push one addforce v_squeeze 0 0
    fix 1 all npt temp 2 2 0.3 aniso 4 4 1
    fix warm two temp/berendsen v_goal 1 0.2)input",
                  of_barostat + " f_push f_warm", "run 50");
}

// Compute fep calls the pair style with other coefficients, between a step's forces and the barostat's use of them.
TEST_P(StepsAhead, ABarostatKeepsTheVirialOfTheStep) {
  expect_same_run(two_groups + R"(
    variable change equal 0.5
    compute trial all fep 2.0 pair lj/cut epsilon 1 1 v_change
    fix 2 all nve
    fix mean all ave/time 5 1 5 c_trial[1]
    fix 1 all press/berendsen aniso 4 4 0.5 modulus 30)",
                  "f_mean", "run 20");
}

TEST_P(StepsAhead, RunsAreHaltedContinuedAndInterrupted) {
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
TEST_P(StepsAhead, ARebuildOutgrowsItsRoom) {
  const std::string gas = two_groups + "change_box all x scale 2 y scale 2 z scale 2 remap\n" + fixes_with_arrays;
  const std::string squeeze = "fix squeeze all deform 20 x scale 0.5 y scale 0.5 z scale 0.5";
  expect_same_run(gas + squeeze, "f_1 f_tether c_load");
  expect_same_run("clear\n" + gas + squeeze + "\nfix bath one langevin 0 0 2 77 tally yes",
                  "f_1 f_tether c_load f_bath");
}

TEST_P(StepsAhead, AtomsLeaveTheBox) {
  const std::string leaky = "boundary p p f\n" + two_groups + fixes_with_arrays;
  expect_same_run(leaky + "atom_modify sort 30 0", "atoms f_1 f_tether c_load");
  EXPECT_LT(cpu_.evaluate("atoms"), 490);
  expect_same_run("clear\n" + leaky + "fix bath one langevin 0 0 2 77 tally yes", "atoms f_1 f_tether c_load f_bath");
  expect_same_run("clear\nboundary p p f\n" + two_groups + "fix 1 all npt temp 2 2 0.3 x 2 2 1",
                  "atoms " + of_barostat);
}

TEST_P(StepsAhead, ConstraintsOutlastFailedRebuilds) {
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

TEST_P(StepsAhead, AFaultNamesItsStepAndAtomAndTheInstanceGoesOn) {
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

TEST_P(StepsAhead, AZeroTemperatureIsTheCpusError) {
  both(two_groups + "velocity all set 0 0 0");
  for (const auto& [fix, words] : {std::pair("temp/berendsen 1 1 0.1", "for fix temp/berendsen must not be 0.0"),
                                   {"temp/rescale 3 1 1 0.1 1", "for fix temp/rescale cannot be 0.0"}}) {
    both(std::string("fix 1 all ") + fix);
    for (Lammps* lammps : {&cpu_, &device_}) EXPECT_THAT(error_of(*lammps, "run 30"), HasSubstr(words));
    both("unfix 1");
  }
}

// The squares of these velocities overflow.
TEST_P(StepsAhead, ANonNumericPressureIsTheCpusError) {
  both(two_groups + R"input(
    variable kick equal (step==9)*1e200
    fix 1 all nph iso 4 4 1
    fix kick two addforce v_kick 0 0)input");
  EXPECT_THAT(error_of(cpu_, "run 50"), HasSubstr("Non-numeric pressure"));
  EXPECT_THAT(error_of(device_, "run 50"), HasSubstr("Non-numeric pressure - simulation unstable (step 9)"));
}

TEST_P(StepsAhead, RandomForcesDoNotDependOnTheOutputInterval) {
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

const std::string of_clock = "dt time f_pace";

TEST_P(StepsAhead, TheTimestepAdaptsOnTheDevice) {
  // The second input has the fix first, two integrators and a bound that often holds.
  for (const char* fixes : {"fix 1 all nve\nfix pace all dt/reset 1 NULL NULL 0.03 units box",
                            "fix pace one dt/reset 3 0.004 0.0055 0.03 emax 3.0 units box\n"
                            "fix 1 one nve\nfix 2 two nve\nfix drag two viscous 0.1"}) {
    SCOPED_TRACE(fixes);
    expect_same_run("clear\n" + two_groups + fixes, of_clock, "run 7\ntimestep 0.001\nrun 120 pre no");
    expect_host_was_ahead();
  }
  expect_same_run("unfix pace", "dt time");
}

TEST_P(StepsAhead, HostCodeSeesTheAdaptedTimestep) {
  expect_same_run(two_groups + R"(
    fix 1 one nve
    fix 2 two nve/noforce
    fix pace all dt/reset 1 NULL NULL 0.03 units box
    variable now equal time
    fix mean all ave/time 5 2 10 v_now)",
                  of_clock + " f_mean");
}

TEST_P(StepsAhead, ATimestepThatOtherStylesUseCostsOneWaitAStep) {
  for (const char* fixes : {"fix 1 all nvt temp 2 2 0.5",
                            "fix 1 all nve\nvariable push equal time\n"
                            "fix 2 one addforce v_push 0 0"}) {
    SCOPED_TRACE(fixes);
    expect_same_run("clear\n" + two_groups + fixes + "\nfix pace all dt/reset 1 NULL NULL 0.03 units box", of_clock);
    EXPECT_LT(waits(), 120 + 80);
  }
}

MDACCEL_INSTANTIATE(StepsAhead, Precision::full);

}  // namespace
}  // namespace mdaccel::test
