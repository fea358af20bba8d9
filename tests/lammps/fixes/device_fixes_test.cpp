// Fixes and computes on the device, with their keywords and outputs, against the CPU's.
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using DeviceFixes = ResidentFixes;

const std::string sheared_liquid = liquid + "change_box all triclinic\n";

TEST_P(DeviceFixes, ForceFixesTakeRegionsAndVariables) {
  expect_resident(liquid + R"input(
    region slab block 1 3.3 INF INF INF INF
    region ball sphere 2 2 2 1.7 side out
    region rod cylinder y 2 3 1.5 INF INF
    region both union 2 slab rod
    variable slide equal 0.01*step
    region moving block INF INF 1 3 INF INF move NULL v_slide NULL
    region overlap intersect 2 ball moving
    variable wave equal sin(0.3*step)+0.1*temp
    fix 1 all nve
    fix add all addforce v_wave 0.5 -1 region both every 3
    fix set one setforce NULL v_wave 0.2 region overlap
    fix mean two aveforce 0.3 NULL v_wave region rod
    fix_modify add energy yes)input",
                  {"f_add", "f_add[1]", "f_set[1]", "f_set[3]", "f_mean[1]", "f_mean[3]"});
}

TEST_P(DeviceFixes, FieldsSpringsAndDrag) {
  expect_resident(liquid + R"(
    fix charges all property/atom q ghost yes
    set type 1 charge 0.5
    set type 2 charge -0.2
    variable stiffness equal 2+0.1*step
    fix 1 all nve
    fix field all efield 1 -2 0.5
    fix tether one spring/self v_stiffness xz
    fix drag all viscous 0.4 scale 2 3.0
    fix_modify field energy yes)",
                  {"f_field", "f_field[2]", "f_tether"});
}

TEST_P(DeviceFixes, StoredForcesAreCopiedOnlyWhenTheyAreRead) {
  expect_resident(liquid + "fix 1 all nve\nfix kept one store/force\nfix hold all setforce 0 NULL NULL");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix nve, fix store/force, fix setforce\n"));
  EXPECT_LT(relative_error(device_.per_atom("f_kept"), cpu_.per_atom("f_kept")), drift_tolerance());
  expect_resident("compute load all reduce sumsq f_kept[1]", {"c_load"});
  expect_resident("suffix off\ncompute on_host all reduce sumsq f_kept[1]", {"c_on_host"}, 3);
}

TEST_P(DeviceFixes, WallsMoveAndReportTheirForces) {
  expect_resident(liquid + R"input(
    change_box all boundary f f f x delta -1 1 y delta -1 1 z delta -1 1
    variable piston equal ramp(-1.0,-0.8)
    variable depth equal 1+0.01*step
    fix 1 all nve/limit 0.012
    fix x all wall/lj126 xlo v_piston v_depth 1.0 2.5 xhi EDGE 1.0 1.2 3.0 units box
    fix y all wall/harmonic ylo EDGE 5.0 1.0 2.5 yhi EDGE 5.0 1.0 2.7
    fix z all wall/lj93 zhi EDGE 1.0 1.1 3.0
    fix mirror all wall/reflect zlo -0.1 units box
    fix_modify y energy yes)input",
                  {"f_1", "f_x", "f_x[1]", "f_x[2]", "f_y", "f_y[2]", "f_z", "f_z[1]"});
}

TEST_P(DeviceFixes, MorseAndSteeleWalls) {
  expect_resident(liquid + R"input(
    change_box all boundary f f p x delta -1 1 y delta -1 1
    variable depth equal 1+0.01*step
    fix 1 all nve
    fix x all wall/morse xlo EDGE v_depth 2.0 1.1 2.5 xhi EDGE 0.5 3.0 1.2 3.0
    fix y all wall/lj1043 ylo EDGE 0.3 0.9 2.5 yhi EDGE v_depth 1.0 2.7
    fix_modify y energy yes)input",
                  {"f_x", "f_x[1]", "f_x[2]", "f_y", "f_y[1]", "f_y[2]"});
  EXPECT_THAT(device_.log(), HasSubstr("fix nve, fix wall/morse, fix wall/lj1043\n"));
}

// The shapes reach across the faces of the box, and the lattice is not cubic.
const std::string indenters = R"input(
  lattice custom 1.0 a1 1.1 0 0 a2 0 1.2 0 a3 0 0 1.3 basis 0 0 0
  variable slide equal 0.3+0.02*step
  variable size equal 1.2+ramp(0,0.3)
  fix ball all indent 2 sphere v_slide 9.1 0.2 1.6
  fix cage one indent 0.3 sphere 2.1 2.2 2.3 v_size side in units box
  fix rod two indent 2 cylinder y -0.2 v_slide 1.4
  fix pipe two indent 0.2 cylinder x 7.3 1.1 v_size side in
  fix tip all indent 3 cone z 0.4 v_slide 0.5 1.6 -0.5 1.9
  fix funnel one indent 0.2 cone x 2.1 2.2 v_size 0.7 1.05 3.1 side in units box
  fix floor all indent 1 plane z v_slide lo
  fix lid two indent 1 plane y 3.1 hi
  fix_modify ball energy yes
  lattice none 1.0
)input";

std::vector<std::string> outputs_of_indenters() {
  std::vector<std::string> outputs;
  for (const char* name : {"f_ball", "f_cage", "f_rod", "f_pipe", "f_tip", "f_funnel", "f_floor", "f_lid"}) {
    for (const char* element : {"", "[1]", "[2]", "[3]"}) outputs.push_back(std::string(name) + element);
  }
  return outputs;
}

TEST_P(DeviceFixes, IndentersOfEveryShapeFollowABarostat) {
  expect_resident(liquid + indenters + "fix 1 all npt temp 1 1 0.5 iso 1 1 1", outputs_of_indenters());
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix indent, fix npt\n"));
  for (const std::string& output : outputs_of_indenters()) {
    const bool is_energy = output.back() != ']';
    EXPECT_TRUE(!is_energy || cpu_.evaluate(output) != 0) << output << " touches no atom";
  }
}

TEST_P(DeviceFixes, IndentersInATiltingBox) {
  expect_resident(sheared_liquid + "change_box all xy final 0.9 xz final -0.7 yz final 0.5 remap units box\n" +
                      indenters + "fix 1 all nve\nfix shear all deform 1 xy erate 0.3",
                  outputs_of_indenters());
}

TEST_P(DeviceFixes, AnIndenterOffThePlaneOfAFlatSystem) {
  expect_resident(R"(
    dimension 2
    lattice hex 0.8
    region box block 0 10 0 6 -0.5 0.5
    create_box 1 box
    create_atoms 1 box
    mass 1 1.0
    velocity all create 1.0 2718 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 1.0
    fix 1 all nve
    fix ball all indent 2 sphere 0.3 2.2 3.2 2.5
    fix flat all enforce2d)",
                  {"f_ball", "f_ball[1]", "f_ball[3]"});
}

TEST_P(DeviceFixes, AnIndenterThatShrinksAwayIsTheCpusError) {
  both(liquid + "variable size equal 1-0.125*step\nfix 1 all nve\nfix poke all indent 1 sphere 1.1 1 1 v_size");
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run("run 30"); }, fails_saying("Illegal fix indent sphere radius: -0.125"));
  }
}

TEST_P(DeviceFixes, GravitySpringsAndConfinedForces) {
  expect_resident(liquid + R"input(
    group few id 1:30
    group others id 21:50
    group coasting id 61:70
    group rest subtract all coasting
    variable tilt equal 20+step
    fix 1 rest nve
    fix coast coasting nve/noforce
    fix fall one gravity 0.7 chute v_tilt
    fix off two gravity 5 vector 1 2 3 disable
    fix tether two spring tether 30 1 NULL 2 0.3
    fix couple few spring couple others 20 0.5 -0.2 NULL 4.0
    fix rail few lineforce 1 2 -1
    fix sheet others planeforce 0 3 1
    fix_modify fall energy yes
    fix_modify couple energy yes)input",
                  {"f_fall", "f_off", "f_tether", "f_tether[1]", "f_tether[2]", "f_tether[4]", "f_couple",
                   "f_couple[1]", "f_couple[2]", "f_couple[4]"});
  EXPECT_THAT(device_.log(), HasSubstr("fix nve/noforce, fix gravity, fix spring, fix lineforce, fix planeforce\n"));
}

TEST_P(DeviceFixes, AnAtomInAWallIsTheCpusError) {
  both(liquid + R"(
    change_box all boundary p p f z delta -1 1
    variable piston equal -1+0.2*step
    fix 1 all nve/limit 0.01
    fix wall all wall/harmonic zlo v_piston 0.1 1.0 1.0 units box)");
  for (Lammps* lammps : {&cpu_, &device_}) {
    EXPECT_THAT([&] { lammps->run("run 30"); }, fails_saying("Particle on or inside fix wall surface"));
  }
  EXPECT_EQ(device_.last_numbers("^ +(\\d+) "), cpu_.last_numbers("^ +(\\d+) "));
}

TEST_P(DeviceFixes, BulkMotionIsTakenOut) {
  expect_resident(liquid + R"(
    fix 1 all nve
    fix center one recenter 0.4 NULL INIT shift all units fraction
    fix still two momentum 3 linear 1 0 1 angular rescale
    fix pace all dt/reset 2 NULL 0.01 0.03 emax 2.0 units box)",
                  {"f_center", "f_center[3]", "f_pace", "time"});
}

TEST_P(DeviceFixes, ThermostatsSpareABias) {
  expect_resident(
      liquid + R"(
    region slab block 1 4 INF INF INF INF
    compute flat one temp/partial 1 0 1
    compute rest two temp/com
    compute zone all temp/region slab
    compute energy two ke
    velocity two set 1 0 0 sum yes units box
    variable target equal 1+0.02*step
    fix 1 one nvt temp 1 2 0.2 tloop 2
    fix 2 two nve
    fix 3 two temp/berendsen v_target 1 0.1
    fix 4 all temp/rescale 5 1.5 1.5 0.01 0.7
    fix_modify 1 temp flat
    fix_modify 3 temp rest
    fix_modify 4 temp zone)",
      {"c_flat", "c_rest", "c_rest[4]", "c_zone", "c_zone[2]", "c_energy", "f_1", "f_3", "f_4", "econserve"});
}

TEST_P(DeviceFixes, BarostatsMoveTheBox) {
  expect_resident(liquid + "fix 1 all nph x 1 2 1 y 1 2 1 couple xy drag 0.5 dilate one fixedpoint 1 1 1", {"f_1"});
  expect_resident("unfix 1\nfix 1 all nve\nfix 2 all press/berendsen aniso 1 3 0.5 modulus 20", {"lx", "lz"});
}

TEST_P(DeviceFixes, ABarostatFlipsTheBox) {
  both(sheared_liquid + R"input(
    change_box all xy final $(0.59*lx) remap units box
    fix 1 all npt temp 2 2 0.3 xy -15 -15 0.5 nreset 7
    run 60)input");
  expect_same_atoms();
  expect_same_value("xy");
  EXPECT_LT(cpu_.evaluate("xy"), 0);
}

TEST_P(DeviceFixes, FlowsKeepTheirProfileThroughTheFaces) {
  expect_resident(sheared_liquid + R"(
    fix strain all deform 1 xy erate 0.5 xz erate -0.2 z trate 0.1 remap v
    fix 1 all nvt/sllod temp 2 2 0.3 psllod yes)",
                  {"c_1_temp", "c_1_temp[4]", "f_1"});
}

// Releases add and drop keywords.
bool host_takes(const std::string& commands) {
  try {
    Lammps().run(commands);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

TEST_P(DeviceFixes, SllodWithAProfileIsTheCpusOnEitherSide) {
  const std::string sllod = "\nfix 1 all nvt/sllod temp 2 2 0.3 psllod yes";
  const std::string older = sllod + " integrator legacy kick no";
  const std::string profile = "compute profile all temp/profile 1 0 0 y 3\n";
  both(sheared_liquid + "\nfix strain all deform 1 xy erate 0.5 remap v\n" + profile +
       (host_takes(sheared_liquid + older) ? older : sllod) + "\nfix_modify 1 temp profile\nrun 10");
  expect_same_atoms();
  expect_on_device("fix nvt/sllod");
  device_.run("uncompute profile\nsuffix off\n" + profile + "suffix on");
  both("run 10");
  expect_same_atoms();
  EXPECT_THAT(device_.log(),
              HasSubstr("fix nvt/sllod is on the host because compute temp/profile has no device version"));
}

TEST_P(DeviceFixes, HostListsFollowADeformedBox) {
  expect_resident(sheared_liquid + R"(
    fix 1 all nve
    fix strain one deform 4 x scale 1.05 y volume yz delta 0.3
    suffix off
    compute near all coord/atom cutoff 1.5
    compute crowd all reduce sum c_near)",
                  {"c_crowd"}, 3);
}

TEST_P(DeviceFixes, ShrinkWrappedBoxesStayResident) {
  expect_resident(liquid + "change_box all boundary s p m\nfix 1 all nve", {"xlo", "xhi", "zlo", "zhi"});
  expect_resident("clear\n" + sheared_liquid + "change_box all xy final 1 remap boundary p p s\nfix 1 all nve",
                  {"zlo", "zhi"});
}

TEST_P(DeviceFixes, AColdBathTalliesItsFriction) {
  expect_resident(liquid + R"(
    compute flat all temp/partial 0 1 1
    fix 1 all nve
    fix bath one langevin 0 0 0.3 77 tally yes zero yes
    fix_modify bath temp flat)",
                  {"f_bath", "econserve"});
  both("run 10 pre no");
  expect_same_value("f_bath");
}

TEST_P(DeviceFixes, AKeywordWithoutADeviceVersionSendsOneFixToTheHost) {
  both(liquid + R"(
    variable cold atom 0*random(0,1,7)
    fix bath all langevin v_cold 0 0.3 77
    fix 1 all nve
    fix pin one setforce 0 NULL NULL
    run 20)");
  expect_same_atoms();
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix nve, fix setforce\n"));
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix langevin (every step)\n"));
  EXPECT_THAT(
      device_.log(),
      HasSubstr(
          "note: fix langevin is on the host because random() in the per-atom variable cold has no device version"));
}

TEST_P(DeviceFixes, TheOutputOfBoxRelaxGetsTheAtomsForItsTemperature) {
  both(liquid + "fix 1 all nve\nfix relax all box/relax iso 1");
  device_.run("suffix off");
  expect_resident("compute plain all temp\nfix_modify relax temp plain", {"f_relax"}, 3);
}

TEST_P(DeviceFixes, AFixNamedWithItsSuffixCanBeReplaced) {
  cpu_.run(liquid + "fix 1 all nvt temp 2 2 0.3\nrun 10");
  device_.run(liquid + "fix 1 all nvt/gpu temp 1 1 0.3\nfix 1 all nvt/gpu temp 2 2 0.3\nrun 10");
  expect_same_atoms();
}

TEST_P(DeviceFixes, ADynamicGroupChangesWhoIsMoved) {
  expect_resident(liquid + R"(
    region slab block 1 3 INF INF INF INF
    group inside dynamic all region slab every 10
    fix 1 inside nve)");
}

TEST_P(DeviceFixes, FrequentSamplingCopiesNoAtoms) {
  expect_resident(liquid + R"input(
    compute kinetic all ke/atom
    compute potential one pe/atom
    compute stress all stress/atom NULL
    compute virial all stress/atom NULL virial
    compute flux all heat/flux kinetic potential virial
    compute sums two reduce sum c_kinetic c_stress[*]
    compute least one reduce min c_potential c_stress[4]
    compute most all reduce maxabs c_virial[2]
    compute mean all reduce avesq c_potential
    variable shear equal pxy
    variable unused equal x[1]
    fix 1 all nvt temp 2 2 0.3
    fix average all ave/time 1 10 10 c_thermo_temp c_thermo_pe c_flux[1] c_sums[3]
    fix correlate all ave/correlate 2 3 10 v_shear c_flux[5]
    fix say all print 3 "${shear} $(etotal:%.3f) $(sqrt(temp))" screen no
    fix stop all halt 2 v_shear > 1e9)input",
                  {"f_average[1]", "f_average[3]", "f_average[4]", "f_correlate[2][3]", "f_correlate[3][4]",
                   "c_flux[6]", "c_sums[1]", "c_sums[7]", "c_least[1]", "c_least[2]", "c_most", "c_mean"});
  // What no step has needed is there when the run is over.
  EXPECT_LT(relative_error(device_.per_atom("c_potential", 1), cpu_.per_atom("c_potential", 1)), drift_tolerance());
}

TEST_P(DeviceFixes, APrintThatReadsAtomsGetsThem) {
  expect_resident(liquid + "fix 1 all nve\nfix say all print 10 \"seventh $(x[7]:%.3f)\"", {}, 3);
  EXPECT_EQ(device_.last_numbers("^seventh -?(\\d+)\\.(\\d)"), cpu_.last_numbers("^seventh -?(\\d+)\\.(\\d)"));
}

TEST_P(DeviceFixes, AChainGoesOnFromARestartFileOfTheOtherSide) {
  const TemporaryFolder folder;
  const std::string fix = "fix 1 all npt temp 2 2 0.3 iso 1 1 1\n";
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  cpu_.run(fluid + fix + "run 15\nwrite_restart " + file("cpu"));
  device_.run(fluid + fix + "run 15\nwrite_restart " + file("device"));
  cpu_.run("clear\nread_restart " + file("device") + "\n" + fix + "run 15");
  device_.run("clear\nread_restart " + file("cpu") + "\n" + fix + "run 15");
  expect_same_atoms();
  expect_same_value("f_1");
  EXPECT_THAT(cpu_.log(), HasSubstr("All restart file global fix info was re-assigned"));
}

// Commit a65f1c6 wrote the file with -sf gpu under LAMMPS 4 Feb 2025, after 40 steps of this fix on 108 lj/cut atoms.
TEST_P(DeviceFixes, AChainGoesOnFromARestartFileOfAnEarlierVersion) {
  both("read_restart " + (conformance_parts() / "npt-a65f1c6.restart").string() + R"(
    neigh_modify every 1 delay 0 check yes
    fix chain all npt temp 2 2 0.3 aniso 1 1 1
    thermo_style custom step ecouple f_chain[*]
    run 0)");
  // That run's last line had these: the thermostat's rate, the box's along x, and that of the barostat's own chain.
  for (const auto& [formula, printed] : {std::pair("f_chain[4]", -0.180025587045257),
                                         {"f_chain[10]", 0.250504547880569},
                                         {"f_chain[16]", 1.78934320002657},
                                         {"ecouple", 56.0512866080254}}) {
    EXPECT_NEAR(device_.evaluate(formula), printed, 1e-12 * std::abs(printed)) << formula;
  }
  both("run 20");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/cut, fix npt\n"));
  for (int k = 1; k <= 36; ++k) expect_same_value("f_chain[" + std::to_string(k) + "]");
  for (const char* keyword : {"ecouple", "lx", "ly", "lz"}) expect_same_value(keyword);
  expect_same_atoms();
}

MDACCEL_IN_BOTH_PRECISIONS(DeviceFixes);

}  // namespace
}  // namespace mdaccel::test
