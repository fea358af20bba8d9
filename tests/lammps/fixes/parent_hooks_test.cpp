// What the CPU's fixes and minimizers do beside their work on the atoms.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using ParentHooks = BesideCpu;

TEST_P(ParentHooks, EveryBarostatSetsEwaldUpAgain) {
  for (const char* fixes : {"fix 1 all nve\nfix 2 all press/berendsen iso 0 0 0.5 modulus 10",
                            "fix 1 all nph iso 0 0 1", "fix 1 all nve\nfix 2 all deform 1 x scale 1.5"}) {
    both(std::string(R"(
      clear
      atom_style charge
      lattice sc 0.7
      region box block 0 4 0 4 0 4
      create_box 1 box
      create_atoms 1 box
      variable sign atom 4*((round(x/xlat)+round(y/ylat)+round(z/zlat))%2)-2
      set group all charge v_sign
      mass * 1
      displace_atoms all random 0.05 0.05 0.05 7
      velocity all create 16 1 loop geom
      pair_style lj/cut/coul/long 2.5
      pair_coeff * * 1 1
      pair_modify table 0
      kspace_style ewald 1e-3
      thermo_style custom step vol elong
    )") + fixes +
         "\nrun 60");
    expect_same_value("elong");
    expect_same_atoms();
  }
}

// Until the temperature is computed again, its bias has the region where it was.
TEST_P(ParentHooks, ABiasDoesNotMoveItsRegion) {
  both(std::string(fluid) + R"(
    variable slide equal 0.2*step
    region slab block 0 2 INF INF INF INF move v_slide NULL NULL
    compute inside all temp/region slab
    fix 1 all nvt temp 1 1 0.05
    fix_modify 1 temp inside
    run 15)");
  expect_same_atoms();
}

TEST_P(ParentHooks, AForceFixMovesItsRegionOnceAndBeforeItsVariables) {
  both(melt + R"(
    variable slide equal random(0,3,17)
    variable push equal random(-5,5,17)
    region slab block 0 2 INF INF INF INF move v_slide NULL NULL
    fix mean all aveforce v_push NULL NULL region slab
    run 5)");
  expect_same_atoms();
}

TEST_P(ParentHooks, EhexFindsShakesClusters) {
  both(part("water") + R"(
    pair_style lj/cut 5
    include ${parts}/water-coefficients.lmp
    displace_atoms all move 1.6 1.6 1.6 units box
    neighbor 0.2 bin
    fix rigid all shake 1e-8 50 0 b 1 a 1
    fix move all nve
    fix heat all ehex 1 0.5 constrain com
    run 20)");
  expect_same_atoms();
}

TEST_P(ParentHooks, FireChangesTheTimestepBeforeTheForces) {
  both(std::string(fluid) + R"(
    variable stiffness equal 2000*dt
    fix tether all spring/self v_stiffness
    min_style fire
    min_modify delaystep 1
    minimize 0 0 10 100)");
  expect_same_atoms();
}

TEST_P(ParentHooks, StressTakesItsFirstWordForATemperature) {
  both(melt + R"(
    compute ke all temp
    compute stress all stress/atom ke pair
    compute sum all reduce sum c_stress[1]
    fix mean all ave/time 1 3 5 c_sum
    run 5)");
  expect_same_value("f_mean");
}

MDACCEL_INSTANTIATE(ParentHooks, Precision::full);

}  // namespace
}  // namespace mdaccel::test
