// A rehearsal asks for every kernel before the first step, and leaves no trace.
#include <sstream>

#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* late_line = "first needed in mid-run";

class Rehearsal : public OnTarget {
 protected:
  /// Returns the lines of the log that hold neither a time nor a count of programs.
  static std::string results_in(Lammps& lammps) {
    std::istringstream lines(lammps.log());
    std::string kept;
    bool is_in_run = false;
    for (std::string line; std::getline(lines, line);) {
      is_in_run = line.rfind("Per MPI rank", 0) == 0 || (is_in_run && line.rfind("Loop time", 0) != 0);
      if (is_in_run || line.find("with atom data") != std::string::npos || line.rfind("Neighbor list builds", 0) == 0)
        kept += line + '\n';
    }
    return kept;
  }

  /// Runs the input with a rehearsal and without.
  void check(const std::string& input) {
    const std::string whole =
        "variable out index " + folder_.path().string() + "\n" + input + "\nthermo_modify format float %.17g\nrun 24\n";
    Lammps rehearsed(GetParam());
    rehearsed.run(whole);
    EXPECT_THAT(rehearsed.log(), Not(HasSubstr(late_line)));

    const VariableInEnvironment off("MDACCEL_REHEARSE", "0");
    Lammps plain(GetParam());
    plain.run(whole);
    EXPECT_THAT(plain.log(), HasSubstr(late_line));
    EXPECT_EQ(results_in(rehearsed), results_in(plain));
    for (const char* name : {"x", "v", "f"}) EXPECT_TRUE(rehearsed.per_atom(name) == plain.per_atom(name)) << name;
  }

  TemporaryFolder folder_;
  const std::string fluid_ = fluid;
};

TEST_P(Rehearsal, PlainDynamics) { check(melt + "thermo 10"); }

TEST_P(Rehearsal, ThermoOnEveryStep) { check(melt + "thermo 1"); }

TEST_P(Rehearsal, ThermostatWithThermoAndDumps) {
  check(fluid_ + R"(
    fix 1 all nvt temp 2 1 0.2
    dump frames all custom 6 ${out}/frames id x vx
    thermo_style custom step temp pe press ecouple
    thermo 4)");
}

TEST_P(Rehearsal, BarostatBesideDeformationAndPrinting) {
  check(fluid_ + R"line(
    fix 1 all npt temp 2 2 0.2 y 1 1 2 z 1 1 2
    fix 2 all deform 1 x erate 0.05
    fix 3 all print 5 "$(pxx) $(random(0,1,7))"
    thermo_style custom step temp pe press lx ly ecouple
    thermo 10)line");
}

TEST_P(Rehearsal, BarostatWhoseScalarsAreOnTheHost) {
  check(fluid_ + R"(
    compute thermal all temp/com
    fix 1 all npt temp 2 2 0.2 iso 1 1 2
    fix_modify 1 temp thermal
    thermo_style custom step c_thermal pe vol ecouple
    thermo 10)");
}

TEST_P(Rehearsal, LangevinWithBonds) {
  check(part("chains") + R"(
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 0.8
    bond_style harmonic
    bond_coeff * 100 1.0
    variable heat equal random(1,2,7)
    fix 1 all nve
    fix 2 all langevin v_heat 1 1 4711 tally yes
    thermo_style custom step temp pe f_2
    thermo 10)");
}

TEST_P(Rehearsal, WaterWithPppmAndShake) {
  check(part("water") + "pair_style lj/cut/coul/long 9.0\n" + part("water-coefficients") + R"(
    kspace_style pppm 1e-4
    fix 1 all shake 1e-4 20 0 b 1 a 1
    fix 2 all npt temp 300 300 100 iso 1 1 1000
    compute wander all msd
    fix 3 all ave/time 4 1 4 c_wander[4]
    thermo 10)");
}

TEST_P(Rehearsal, FixOnTheHostAndRareHooks) {
  check(melt + R"(
    group held type 2
    variable pull equal random(0,0.1,7)
    compute sideways all temp/partial 0 1 1
    fix 2 held setforce v_pull NULL 0
    suffix off
    fix 3 all indent 1 sphere 2.2 2.2 2.2 0.8
    suffix on
    fix 4 all temp/rescale 4 1 1 0.01 0.5
    fix_modify 4 temp sideways
    thermo_style custom step temp c_sideways pe f_2[1] f_4
    thermo 8)");
}

TEST_P(Rehearsal, HostCodeThatNeedsGhosts) {
  check(melt + R"(
    suffix off
    compute pairs all rdf 10
    suffix on
    fix 2 all ave/time 6 1 6 c_pairs[*] mode vector
    restart 10 ${out}/restart)");
}

TEST_P(Rehearsal, TalliesOfEachAtom) {
  check(melt + R"(
    compute kinetic all ke/atom
    compute energy all pe/atom
    compute stress all stress/atom NULL virial
    compute flux all heat/flux kinetic energy stress
    compute sum all reduce sum c_energy
    fix 2 all ave/time 4 2 8 c_flux[1]
    thermo_style custom step temp c_sum f_2
    thermo 8)");
}

TEST_P(Rehearsal, AveragesOfEachAtom) {
  check(melt + R"(
    compute moved all displace/atom
    compute wander all msd average yes
    compute sums all reduce sumsq c_moved[4]
    fix 2 all ave/atom 2 2 8 c_moved[1]
    fix 3 all ave/histo 2 3 8 -2 2 5 vx mode vector
    fix 4 all store/state 8 xu
    thermo_style custom step temp c_wander[4] c_sums f_3[1] f_3[2][2] fmax
    thermo 8)");
}

MDACCEL_INSTANTIATE(Rehearsal, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
