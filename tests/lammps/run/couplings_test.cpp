// Thermostats and barostats that advance on the device.
#include "lammps/core/bind/session.h"
#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using CouplingsAhead = StepsAhead;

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

TEST_P(CouplingsAhead, WaterWaitsAtMostOnceForEachRebuild) {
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

TEST_P(CouplingsAhead, TheReportCountsTheWaitsThatTheDeviceDoes) {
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

TEST_P(CouplingsAhead, ThermostatChains) {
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

TEST_P(CouplingsAhead, OrthogonalBarostats) {
  for (const char* settings : {"npt temp 2 2.5 0.3 iso 4 6 1 pchain 0",
                               "npt temp 2 2 0.3 aniso 5 3 1 pchain 1 ploop 3 tloop 2 mtk no drag 0.3",
                               "nph x 3 5 1 z 3 5 1 y 6 4 2 couple xz nreset 17 fixedpoint 1 -2 3 pchain 10 ptemp 1.7",
                               "npt temp 2 2 0.3 y 4 5 1 dilate one"}) {
    SCOPED_TRACE(settings);
    expect_same_run("clear\n" + two_groups + "pair_modify tail yes\nfix 1 all " + settings, of_barostat);
    expect_host_was_ahead();
  }
}

TEST_P(CouplingsAhead, TriclinicBarostats) {
  for (const char* settings :
       {"npt temp 2 2 0.3 tri 4 5 1 nreset 11", "nph aniso 4 5 1 scalexy no scalexz yes scaleyz no",
        "npt temp 2 2 0.3 y 4 4 1 z 5 4 1 xz 0.3 -0.2 2 scalexy yes scaleyz yes flip no"}) {
    SCOPED_TRACE(settings);
    expect_same_run("clear\n" + tilted_liquid + "fix 1 all " + settings, of_barostat);
    expect_host_was_ahead();
  }
}

TEST_P(CouplingsAhead, ABarostatFlipsTheBox) {
  expect_same_run(two_groups + R"input(
    change_box all triclinic xy final $(0.55*lx) remap units box
    fix 1 all npt temp 2 2 0.3 xy -5 -5 0.5 nreset 7
    fix tether two spring/self 0.5)input",
                  of_barostat + " f_tether");
  EXPECT_THAT(device_.log(), HasSubstr("a flip of the box by fix 1 (npt)"));
}

TEST_P(CouplingsAhead, BarostatsInTwoDimensions) {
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

TEST_P(CouplingsAhead, ABarostatMeasuresAtomsThatOtherFixesMove) {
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

TEST_P(CouplingsAhead, FixesThatShareATemperatureLeaveItAsTheLastOfThemDoes) {
  expect_same_run(two_groups + R"(
    fix cool all temp/rescale 1 2 2 0 0.5
    fix warm all temp/berendsen 3 3 0.1
    fix 1 all nph iso 4 4 1
    fix_modify warm temp 1_temp)",
                  "c_1_press f_1 f_cool f_warm");
}

TEST_P(CouplingsAhead, ABarostatBesideADeformation) {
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

TEST_P(CouplingsAhead, RelaxationsFollowRampsAndVariables) {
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

TEST_P(CouplingsAhead, KSpaceFollowsTheBox) {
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

// Under this profile, even a CPU device takes these meshes to be small.
TEST_P(CouplingsAhead, ASmallMeshFollowsTheBox) {
  for (const std::string mesh : {"8 9 10", "2 15 3 diff ad"}) {
    SCOPED_TRACE(mesh);
    Lammps small(GetParam(), "device_type nvidiagpu");
    cpu_.run("clear");
    for (Lammps* lammps : {&cpu_, &small}) {
      lammps->run(charged_liquid + "kspace_style pppm 1e-3");
      lammps->run("kspace_modify gewald 1.0 mesh " + mesh);
      lammps->run("fix 1 all npt temp 2 2 0.3 x 4 4 1\nrun 50");
    }
    EXPECT_THAT(small.log(), HasSubstr("on device: pair lj/cut/coul/long, kspace pppm, fix npt\n"));
    EXPECT_NEAR(small.thermo("elong"), cpu_.thermo("elong"), drift_tolerance() * std::abs(cpu_.thermo("elong")));
    expect_same_atoms(small);
  }
}

TEST_P(CouplingsAhead, VariablesSeeThePresentBoxAndComputes) {
  expect_same_run(two_groups + R"input(
    variable squeeze equal 5*(lx-8.4)
    variable goal equal 2+0.1*c_1_temp+f_1[7]
    fix push one addforce v_squeeze 0 0
    fix 1 all npt temp 2 2 0.3 aniso 4 4 1
    fix warm two temp/berendsen v_goal 1 0.2)input",
                  of_barostat + " f_push f_warm", "run 50");
}

// Compute fep calls the pair style with other coefficients, between a step's forces and the barostat's use of them.
TEST_P(CouplingsAhead, ABarostatKeepsTheVirialOfTheStep) {
  expect_same_run(two_groups + R"(
    variable change equal 0.5
    compute trial all fep 2.0 pair lj/cut epsilon 1 1 v_change
    fix 2 all nve
    fix mean all ave/time 5 1 5 c_trial[1]
    fix 1 all press/berendsen aniso 4 4 0.5 modulus 30)",
                  "f_mean", "run 20");
}

MDACCEL_INSTANTIATE(CouplingsAhead, Precision::full);

}  // namespace
}  // namespace mdaccel::test
