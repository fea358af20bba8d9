// Host code beside a resident run, and drivers other than `run`.
#include <malloc.h>

#include "library.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

constexpr const char* copper = R"(
  units metal
  lattice fcc 3.615
  region box block 0 4 0 4 0 4
  create_box 1 box
  create_atoms 1 box
  pair_style eam
  pair_coeff * * Cu_u3.eam
  velocity all create 3000 5 loop geom
  timestep 0.003
  neighbor 0.4 bin
  fix 1 all nve
)";

class HostCode : public BesideCpu {
 protected:
  void expect_resident_and_same(const std::string& commands) {
    const std::size_t earlier = device_.log().size();
    both(commands);
    expect_same_atoms();
    const std::string log = device_.log().substr(earlier);
    EXPECT_THAT(log, testing::ContainsRegex("on device: [^\n]*fix nve"));
    EXPECT_THAT(log, testing::Not(HasSubstr("atoms stay on the host")));
  }
};

TEST_P(HostCode, RebuildsFallOnTheCpusSteps) {
  both(melt);
  for (const char* schedule : {"every 1 delay 0 check yes", "every 3 delay 9 check yes", "every 7 delay 0 check no",
                               "every 2 delay 4 check yes once yes"}) {
    both(std::string("neigh_modify ") + schedule + "\nthermo 13\nrun 30");
    EXPECT_EQ(device_.thermo("nbuild"), cpu_.thermo("nbuild")) << schedule;
    EXPECT_EQ(device_.thermo("ndanger"), cpu_.thermo("ndanger")) << schedule;
  }
}

TEST_P(HostCode, EditsThroughTheLibraryReachARunWithoutSetUp) {
  both(melt + "atom_modify sort 0 0\nrun 23");
  for (Lammps* lammps : {&cpu_, &device_}) {
    lammps->array("v")[7][0] += 3;
    lammps->array("x")[9][1] += 0.05;
    lammps->array("f")[11][2] += 200;
  }
  expect_resident_and_same("run 20 pre no post no");
}

TEST_P(HostCode, AnExternalCallbackSeesAndEditsTheArrays) {
  const auto callback = [](void* instance, std::int64_t, int count, int*, double** x, double** extra) {
    double** v = static_cast<Lammps*>(instance)->array("v");
    for (int i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis) extra[i][axis] = 5 * std::sin(x[i][axis]);
      v[i][0] *= 0.99;
    }
  };
  both(melt + "fix outside all external pf/callback 3 1");
  for (Lammps* lammps : {&cpu_, &device_})
    lammps_set_fix_external_callback(lammps->handle(), "outside", callback, lammps);
  expect_resident_and_same("run 30");
}

TEST_P(HostCode, FixesWithPerAtomStorageKeepTheirAtoms) {
  expect_resident_and_same(melt + R"(
    atom_modify sort 5 0
    fix tether all spring/self 3.0
    suffix off
    fix old all store/state 10 xu yu zu
    fix mean all ave/atom 2 3 10 vx
    compute sum all reduce sumsq f_old[1] f_mean
    thermo_style custom step c_sum[*] f_tether
    run 40)");
  for (const char* value : {"c_sum[1]", "c_sum[2]", "f_tether"}) expect_same_value(value);
}

TEST_P(HostCode, PerAtomMassesAndTwoIntegrators) {
  expect_resident_and_same(std::string(fluid) + R"(
    fix masses all property/atom rmass ghost yes
    variable weight atom 1+id%3
    set group all mass v_weight
    group one type 1
    group two type 2
    fix 1 one nve
    fix 2 two nve
    thermo 5
    run 30)");
  expect_same_value("temp");
  EXPECT_EQ(steps_with_copies(), 1);
  expect_resident_and_same("fix 3 two nve\nrun 5");
}

TEST_P(HostCode, RigidBodiesMoveAmongDeviceAtoms) {
  expect_resident_and_same(std::string(fluid) + R"(
    fix bodies all property/atom mol ghost yes
    group stiff id 1:40
    group loose subtract all stiff
    variable body atom ceil(id/4)
    set group stiff mol v_body
    neigh_modify exclude molecule/intra stiff
    fix 2 loose nve
    suffix off
    fix 1 stiff rigid/small molecule
    run 30)");
  expect_same_value("press");
}

TEST_P(HostCode, RattleHoldsItsBonds) {
  both(R"(
    atom_style bond
    lattice fcc 0.8442
    region box block 0 4 0 4 0 4
    create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 2
    create_atoms 1 box
    mass 1 1
    velocity all create 1.5 5 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    bond_style zero
    bond_coeff 1 1.19
    create_bonds single/bond 1 1 2
    create_bonds single/bond 1 7 8
    fix 1 all nve
    suffix off
    fix 2 all rattle 1e-10 50 0 b 1
    run 30)");
  expect_same_atoms();
  expect_same_value("press");
}

TEST_P(HostCode, VariablesThatReadAtomsGetThem) {
  expect_resident_and_same(melt + R"input(
    variable spread equal x[17]+vy[30]+fz[41]+xcm(all,x)
    variable harmless equal 2.5e-1*step+sqrt(temp)
    fix mean all ave/time 3 4 12 v_spread
    thermo_style custom step temp v_harmless f_mean fmax
    run 24 every 12 "velocity all scale 2.0")input");
  expect_same_value("f_mean");
}

TEST_P(HostCode, VariablesOfThermoValuesCopyNothing) {
  both(melt +
       "variable mix equal 2.5e-1*step+sqrt(temp)+c_thermo_pe\nthermo_style custom step temp pe v_mix\nthermo 2\nrun "
       "20");
  expect_same_value("v_mix");
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(HostCode, AFixThatCallsThePairStyleInMidStep) {
  expect_resident_and_same(melt + "group few id 1:2\nfix check few numdiff 7 1e-2\nthermo 7\nrun 30");
}

TEST_P(HostCode, PerturbationsSeeChangedCoefficients) {
  expect_resident_and_same(melt + R"(
    variable change equal 0.01
    compute fep all fep 2.0 pair lj/cut epsilon 2 2 v_change
    thermo_style custom step c_fep[1]
    thermo 7
    run 28)");
  expect_same_value("c_fep[1]");
}

TEST_P(HostCode, EamSingleHasTheEmbeddingTerms) {
  expect_resident_and_same(std::string(copper) + R"(
    compute pairs all pair/local eng force
    compute sums all reduce sum c_pairs[1] inputs local
    thermo_style custom step c_sums
    thermo 10
    run 30)");
  expect_same_value("c_sums");
}

TEST_P(HostCode, OnlyTheIncludedGroupInteracts) {
  both(std::string(fluid) + R"(
    group most type 1
    atom_modify first most
    neigh_modify include most
    fix 1 most nve
    run 30)");
  // LAMMPS never clears the other atoms' forces, so those cannot be compared.
  EXPECT_LT(relative_error(device_.per_atom("v"), cpu_.per_atom("v")), drift_tolerance());
  expect_same_value("pe");
}

TEST_P(HostCode, ATimeLimitEndsTheRunWithWholeSteps) {
  device_.run(melt + "run 0\ntimer timeout 1 every 7\nrun 2000000000");
  device_.run("timer timeout off");
  EXPECT_EQ(static_cast<long>(device_.thermo("step")) % 7, 0);
  EXPECT_GT(device_.thermo("temp"), 0.5);
}

TEST_P(HostCode, RestartFilesOpenOnEitherSide) {
  const TemporaryFolder folder;
  const std::string fixes = "fix 1 all nve\nfix tether all spring/self 3.0\nneigh_modify every 1 delay 0 check yes\n";
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  cpu_.run(fluid + fixes + "restart 17 " + file("cpu.*") + "\nrun 20");
  device_.run(fluid + fixes + "restart 17 " + file("device.*") + "\nrun 20");
  cpu_.run("clear\nread_restart " + file("device.17") + "\n" + fixes + "run 20");
  device_.run("clear\nread_restart " + file("cpu.17") + "\n" + fixes + "run 20");
  expect_same_atoms();
  EXPECT_THAT(cpu_.log(), HasSubstr("All restart file peratom fix info was re-assigned"));
  EXPECT_THAT(cpu_.log(), testing::Not(HasSubstr("/gpu")));
}

TEST_P(HostCode, TwoInstancesTakeTurnsOnOneDevice) {
  Lammps other(GetParam());
  other.run(std::string(copper) + "run 0");
  both(melt + "run 0");
  for (int turn = 0; turn < 3; ++turn) {
    other.run("run 5 pre no post no");
    both("run 10 pre no post no");
  }
  expect_same_atoms();
}

TEST_P(HostCode, ARunawayAtomGetsTheCpusMessageAndTheProcessGoesOn) {
  for (const auto& [speed, words] : {std::pair{"1e5", "Lost atoms"}, std::pair{"1e300", "Non-numeric atom coords"}}) {
    both("clear\n" + melt + "thermo 1\nrun 3\ngroup one id 5\nvelocity one set " + speed + " 0 0 units box");
    if (words[0] == 'N') both("timestep 1e10\nthermo_style custom step atoms\nrun 0");
    EXPECT_THAT([&] { cpu_.run("run 10"); }, fails_saying(words));
    EXPECT_THAT([&] { device_.run("run 10"); }, fails_saying(words));
    EXPECT_EQ(device_.last_numbers("^ +(\\d+) "), cpu_.last_numbers("^ +(\\d+) "));
  }
  expect_resident_and_same("clear\n" + melt + "run 10");
}

TEST_P(HostCode, AtomsAlmostOnTopOfEachOtherPushAsOnTheCpu) {
  // The force is 5e40, beyond any float.
  both(std::string(fluid) + R"(
    create_atoms 1 single 3.3 3.3 3.3 units box
    create_atoms 1 single 3.301 3.3 3.3 units box
    fix 1 all nve/limit 0.05
    run 0)");
  EXPECT_LT(relative_error(device_.per_atom("f"), cpu_.per_atom("f")), drift_tolerance());
  expect_same_value("pe");
}

MDACCEL_INSTANTIATE(HostCode, Precision::mixed, Precision::full);

using ManyRuns = BesideCpu;

TEST_P(ManyRuns, LeakNothingAndCompileNothing) {
  const auto held_and_compiled = [&] { return device_.last_numbers("at most (\\d+) held, (\\d+) programs"); };
  const auto heap_after = [](Lammps& lammps, int runs) {
    for (int run = 0; run < runs; ++run) lammps.run("run 1 post no");
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  // A cold crystal, whose lists have no reason to grow.
  device_.run(R"(
    lattice fcc 1.0
    region box block 0 3 0 3 0 3
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 0.01 5
    pair_style lj/cut 1.7
    pair_coeff * * 1 1
    fix 1 all nve
    run 1)");
  const long compiled_by_first = held_and_compiled().at(1);
  const double heap = heap_after(device_, 100);
  const long held = held_and_compiled().at(0);
  // The smallest leak, of one block in each run, would be 320,000 bytes.
  EXPECT_LT(heap_after(device_, 10'000) - heap, 100'000);
  EXPECT_THAT(held_and_compiled(), testing::ElementsAre(held, compiled_by_first));
}

MDACCEL_INSTANTIATE(ManyRuns, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
