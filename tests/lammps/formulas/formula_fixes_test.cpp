// Fixes whose tasks evaluate their variables, and dynamic groups, against the CPU's.
#include <regex>

#include "tests/support/resident_fixes.h"
#include "tests/support/steps_ahead.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using FormulaFixes = ResidentFixes;
using FormulasAhead = StepsAhead;

TEST_P(FormulaFixes, ExternalForcesTakePerAtomVariablesAndTheirEnergies) {
  expect_resident(liquid + R"input(
    fix charges all property/atom q ghost yes
    set type 1 charge 0.5
    fix start all store/state 0 z
    region slab block 1 3.3 INF INF INF INF
    variable pull atom f_start-z
    variable stretch atom 0.5*v_pull^2
    variable field atom sin(x)*ramp(1,2)
    variable potential atom cos(x)
    variable damped atom fx-0.5*vx
    variable stiffness atom 1+type*gmask(two)
    fix 1 all nve
    fix pull all addforce 0.1 0 v_pull energy v_stretch region slab
    fix field all efield v_field 0 0.2 potential v_potential
    fix damp one setforce v_damped NULL NULL
    fix tether all spring/self v_stiffness
    fix_modify pull energy yes virial yes
    fix_modify field virial yes)input",
                  {"f_pull", "f_pull[3]", "f_field", "f_field[1]", "f_damp[1]", "f_tether", "pzz"});
  for (const char* style : {"fix addforce", "fix efield", "fix setforce", "fix spring/self"}) expect_on_device(style);
}

TEST_P(FormulaFixes, AFieldTurnsDipoles) {
  expect_resident("atom_style hybrid sphere dipole\n" + liquid + R"(
    set group all dipole/random 7 0.8 charge 0.1
    fix 1 all nve/sphere update dipole
    fix field all efield 1 -2 0.5)",
                  {"f_field", "f_field[2]"});
  expect_on_device("fix efield");
  EXPECT_LT(relative_error(device_.per_atom("omega"), cpu_.per_atom("omega")), drift_tolerance());
}

TEST_P(FormulaFixes, AnExternalVirialReachesEachAtomsStress) {
  expect_resident(liquid + R"(
    compute stress all stress/atom NULL fix
    compute sum all reduce sumsq c_stress[4]
    fix 1 all nve
    fix push one addforce 0.3 0.2 0
    fix_modify push virial yes)",
                  {"c_sum", "pxy"});
  expect_on_device("fix addforce");
}

TEST_P(FormulaFixes, EveryPrescribedMotionGoesOnFromARestartFile) {
  const TemporaryFolder folder;
  const std::string fixes = R"input(
    variable rise equal 0.02*step*dt
    variable shear atom 0.1*sin(z)
    fix a a move linear 3 NULL 0
    fix b b move wiggle NULL 0.01 0.02 0.4
    fix c c move rotate 2 2 2 0 1 1 30
    fix d d move transrot 0.1 0 -0.1 1 2 3 1 0 0 40 units box
    fix e e move variable NULL v_rise v_rise v_shear NULL v_rise
    fix 1 rest nve)input";
  expect_resident("atom_style sphere\n" +
                  std::regex_replace(liquid, std::regex("mass \\* 1.0"), "set group all mass 1") + R"(
    pair_style soft 1.5
    pair_coeff * * 10
    change_box all triclinic xy final 0.2 remap
    group a id 1:500:50
    group b id 2:500:50
    group c id 3:500:50
    group d id 4:500:50
    group e id 5:500:50
    group rest subtract all a b c d e
    reset_timestep 10)" +
                  fixes);
  expect_on_device("fix move");
  EXPECT_LT(relative_error(device_.per_atom("omega"), cpu_.per_atom("omega")), drift_tolerance());
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  cpu_.run("write_restart " + file("cpu"));
  device_.run("write_restart " + file("device") + "\nclear\nread_restart " + file("cpu"));
  cpu_.run("clear\nread_restart " + file("device"));
  expect_resident("neigh_modify every 1 delay 0 check yes" + fixes);
}

TEST_P(FormulaFixes, DynamicGroupsFollowRegionsVariablesAndProperties) {
  expect_resident(liquid + R"input(
    fix marks all property/atom i_mark
    set atom 100*400 i_mark 3
    variable slide equal 0.05*step
    region slab block 1 3 INF INF INF INF move v_slide NULL NULL
    variable rising atom vz>0||gmask(up)&&vx>0
    group up empty
    group inside dynamic one region slab property mark
    group up dynamic all var rising every 3
    compute inside inside temp/com
    compute up up temp/partial 1 0 1
    variable members equal count(inside)+mass(up)
    fix 1 all nve
    fix cool inside temp/berendsen 1 1 0.1
    fix_modify cool temp inside
    fix stop up momentum 4 linear 0 0 1)input",
                  {"c_inside", "c_up", "v_members"});
  expect_on_device("fix GROUP");
}

TEST_P(FormulaFixes, HostCodeFindsTheGhostsOfADynamicGroup) {
  expect_resident(liquid + R"input(
    neighbor 1.5 bin
    variable rising atom vz>0
    group up dynamic all var rising
    fix 1 all nve
    suffix off
    compute near all coord/atom cutoff 1.5 group up
    compute sum all reduce sumsq c_near)input",
                  {"c_sum"}, 3);
}

TEST_P(FormulaFixes, EachAtomReachesTheTemperatureOfItsOwnBath) {
  device_.run(liquid + R"(
    pair_coeff * * 0 1
    variable target atom 3*type-2
    compute one one temp
    compute two two temp
    fix 1 all nve
    fix bath all langevin v_target 0 0.05 77
    fix mean all ave/time 5 60 400 c_one c_two
    thermo 0
    run 400)");
  expect_on_device("fix langevin");
  EXPECT_EQ(steps_with_copies(), 1);
  // Each mean has about 20,000 independent degrees of freedom, and so an error of 1%.
  EXPECT_NEAR(device_.evaluate("f_mean[1]"), 1, 0.05);
  EXPECT_NEAR(device_.evaluate("f_mean[2]"), 4, 0.2);
}

TEST_P(FormulaFixes, WhatCannotBeCompiledIsNamed) {
  both(liquid);
  cpu_.run("compute energy all ke/atom");
  device_.run("suffix off\ncompute energy all ke/atom\nsuffix on");
  both(R"input(
    atom_modify sort 0 0
    variable noise atom random(-1,1,7)
    variable brake atom -0.1*vx*c_energy
    fix 1 all nve
    fix shake all addforce v_noise 0 0
    fix brake all setforce v_brake NULL NULL
    run 5)input");
  expect_same_atoms();
  for (const char* cause : {"addforce is on the host because random() in the per-atom variable noise",
                            "setforce is on the host because c_energy in the per-atom variable brake"})
    EXPECT_THAT(device_.log(), HasSubstr(cause));
}

MDACCEL_INSTANTIATE(FormulaFixes, Precision::full, Precision::mixed);

TEST_P(FormulasAhead, SumsTheBoxAndTheClockStayOnTheDevice) {
  expect_same_run(two_groups + R"input(
    pair_style soft 1.5
    pair_coeff * * 10
    variable back equal -0.2*(xcm(one,x)-0.5*(xlo+xhi))
    variable share equal swiggle(1,0.5,0.3)/count(two)
    variable wave atom sin(2*PI*(z-zlo)/lz)-0.1*(vy-vcm(all,y))
    variable tip equal x[7]+0.1*ramp(0,1)
    fix pull one addforce v_back v_wave 0
    group lone id 1 250 500
    fix 1 all npt temp 2 2 0.5 iso 4 4 5
    fix mean lone aveforce NULL NULL v_share
    fix tip all indent 0.5 sphere v_tip 1 1 0.8 units box
    fix_modify pull virial yes)input",
                  "f_pull[1] f_mean[3] f_tip");
  expect_host_was_ahead();
  EXPECT_EQ(steps_with_copies(), 1);
  EXPECT_THAT(device_.log(), testing::Not(HasSubstr("first needed in mid-run")));
}

TEST_P(FormulasAhead, WallsFollowTheClockAndTheAtoms) {
  expect_same_run(melt + R"input(
    change_box all boundary p p f z delta -1 1
    variable floor equal cwiggle(-0.5,0.1,0.5)
    variable lid equal bound(all,zmax)/zlat+0.6
    variable piston equal vdisplace(-0.1,0.3)
    fix soft all wall/harmonic zlo v_floor 5 1 2 zhi v_lid 5 1 2
    fix hard all wall/reflect zlo v_piston units box)input",
                  "f_soft f_soft[*]");
  expect_host_was_ahead();
  EXPECT_EQ(steps_with_copies(), 1);
}

TEST_P(FormulasAhead, OtherNumbersAndNamesCompileNothing) {
  const auto input = [](const std::string& name, const std::string& number) {
    return "variable " + name + " atom " + number + "*sin(x+step*dt)\nfix push all addforce v_" + name + " 0 0";
  };
  const auto compiled = [&] { return device_.last_numbers("(\\d+) programs compiled").at(0); };
  expect_same_run(melt + input("first", "0.5"), "f_push");
  const long before = compiled();
  expect_same_run(input("second", "-1.25e-1"), "f_push");
  EXPECT_EQ(compiled(), before);
  EXPECT_THAT(device_.log(), testing::Not(HasSubstr("first needed in mid-run")));
}

TEST_P(FormulasAhead, AnErrorInMidRunNamesItsCauseAndStep) {
  for (const auto& [formula, error] : {std::pair{"atom x/(step-17)", "Divide by 0 in variable formula (step 17, atom"},
                                       std::pair{"equal sqrt(count(all,space)-483.5-step)",
                                                 "Variable bad: Sqrt of negative value in variable formula (step 17)"},
                                       std::pair{"equal x[v_place]", "Variable atom ID is too large"}}) {
    const std::string input =
        "clear\n" + melt + "variable place equal 484+step\nvariable bad delete\nvariable bad " + formula +
        "\nfix push all addforce v_bad 0 0\nneigh_modify once yes\nregion space block INF INF INF INF INF INF\nrun 40";
    EXPECT_THAT(error_of(device_, input), HasSubstr(error));
    EXPECT_THAT(device_.evaluate("v_place"), testing::Gt(500));
  }
}

MDACCEL_INSTANTIATE(FormulasAhead, Precision::full);

}  // namespace
}  // namespace mdaccel::test
