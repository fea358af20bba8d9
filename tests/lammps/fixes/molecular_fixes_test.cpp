// The fixes that act between the atoms of molecules: rattle, shake in a minimization, cmap and restrain.
#include <regex>

#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

constexpr const char* per_atom_tallies = R"(
  compute energy all pe/atom fix
  compute stress all stress/atom NULL fix
  compute sums all reduce sumsq c_energy c_stress[1] c_stress[6]
)";

// The solvated peptide's first molecules, with clusters of every kind.
std::string clustered_molecules() {
  return R"(
    units real
    atom_style full
    pair_style lj/charmm/coul/charmm 4 5
    bond_style harmonic
    angle_style zero nocoeff
    dihedral_style zero nocoeff
    improper_style zero nocoeff
    read_data )" +
         (lammps_source() / "examples/peptide/data.peptide").string() + R"(
    group rest id > 264
    delete_atoms group rest bond yes
    angle_style harmonic
    angle_coeff * 50 109.5
    neighbor 0.3 bin
    neigh_modify every 1 delay 0 check yes
    timestep 1
    thermo 10
  )";
}
constexpr const char* cluster_types = " b 4 6 8 10 12 14 18 a 31\n";

std::string cmap_command() {
  return "fix cross all cmap " + (lammps_source() / "examples/cmap/charmm22.cmap").string() + "\n";
}

// A tetrapeptide with two cross terms, in a small box across whose faces it lies.
std::string tetrapeptide() {
  return R"(
    units real
    atom_style full
    bond_style harmonic
    angle_style charmm
    dihedral_style charmmfsw
    improper_style harmonic
    pair_style lj/charmmfsw/coul/charmmfsh 4 5 6
    )" + cmap_command() +
         "read_data " + (lammps_source() / "examples/cmap/gagg.data").string() + R"( fix cross crossterm CMAP
    special_bonds charmm
    change_box all x final -14 6 y final -6 14 z final -9 11
    velocity all create 600 2718 loop geom
    neighbor 0.2 bin
    neigh_modify every 1 delay 0 check yes
    thermo 10
  )";
}

// The atoms of the later restraints lie on both sides of the box's faces.
std::string restrained_liquid(const std::string& stiffer) {
  return liquid + "fix shape all restrain bond 1 2 10 " + stiffer +
         " 1.5 1.5 lbound 1 7 10 10 4 4 lbound 1 3 10 10 0.5 0.5 " + "angle 2 19 100 10 " + stiffer +
         " 70 dihedral 1 18 99 480 10 10 40 mult 3 dihedral 5 6 7 8 10 " + stiffer +
         " -60 bond 1 500 10 10 2\nfix_modify shape energy yes\n";
}

class MolecularFixes : public ResidentFixes {
 protected:
  static std::vector<std::string> statistics_of(Lammps& lammps) {
    const std::string log = lammps.log();
    const std::regex line("(SHAKE|RATTLE) stats.*|(Bond|Angle): +\\d+ +\\d+\\.?\\d?\\d?");
    return {std::sregex_token_iterator(log.begin(), log.end(), line), {}};
  }

  void expect_same_minimum(const std::string& style, const std::vector<std::string>& values) {
    expect_on_device(style);
    expect_on_device("minimize cg");
    expect_same_atoms();
    for (const std::string& value : values) expect_same_value(value);
  }

  void expect_same_sums(const std::vector<std::string>& sums) {
    for (const std::string& sum : sums) {
      EXPECT_GT(cpu_.evaluate(sum), 0) << sum;
      expect_same_value(sum);
    }
  }
};

TEST_P(MolecularFixes, RattleHoldsEveryKindOfCluster) {
  expect_resident(clustered_molecules() + "fix move all nve\nfix rigid all rattle 1e-10 100 10" + cluster_types);
  expect_on_device("fix rattle");
  EXPECT_EQ(statistics_of(device_), statistics_of(cpu_));
  EXPECT_GE(statistics_of(cpu_).size(), 4U);

  both(std::string(per_atom_tallies) + "thermo_style custom step c_sums[*]\nrun 3");
  expect_same_sums({"c_sums[2]", "c_sums[3]"});
}

TEST_P(MolecularFixes, RattlesVirialDrivesABarostat) {
  expect_resident(clustered_molecules() + "fix rigid all rattle 1e-10 100 0" + cluster_types +
                  "fix move all nph aniso 0 0 100");
}

// LAMMPS does not renew its own list of clusters in a minimization, so the lists must last.
TEST_P(MolecularFixes, ShakeRestrainsItsBondsInAMinimization) {
  const std::string minimize = std::string(cluster_types) + "minimize 0 0 12 100";
  both(clustered_molecules() + per_atom_tallies + R"(
    neighbor 2 bin
    thermo_style custom step pe press
    fix rigid all shake 1e-4 20 0)" +
       minimize);
  if (device_.log().find("this release's minimizations") != std::string::npos) return expect_same_value("pe");
  expect_same_minimum("fix shake", {"pe", "press", "f_rigid"});
  EXPECT_LE(steps_with_copies(), 1);

  both("thermo_style custom step c_sums[*]\nunfix rigid\nfix rigid all shake 1e-4 20 5" + minimize);
  expect_same_minimum("fix shake", {"f_rigid"});
  expect_same_sums({"c_sums[1]", "c_sums[2]", "c_sums[3]"});
  EXPECT_EQ(statistics_of(device_), statistics_of(cpu_));
}

TEST_P(MolecularFixes, CmapHasItsEnergyOnEveryStepAndItsVirialInABarostat) {
  expect_resident(tetrapeptide() + "fix move all nph aniso 0 0 50\nfix mean all ave/time 1 7 10 f_cross",
                  {"f_cross", "f_mean"});
  expect_on_device("fix cmap");
  expect_on_device("pair lj/charmmfsw/coul/charmmfsh");
  expect_resident("fix_modify cross virial no energy no", {"f_cross"});
}

TEST_P(MolecularFixes, CmapTalliesEachAtomAndContinuesFromARestartFile) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "restart";
  both(tetrapeptide() + per_atom_tallies + "fix move all nve\nthermo_style custom step c_sums[*]\nrun 10");
  expect_same_sums({"c_sums[1]", "c_sums[2]", "c_sums[3]"});

  device_.run("write_restart " + file);
  expect_resident("clear\nread_restart " + file + "\n" + cmap_command() + "fix move all nve", {"f_cross"});
  EXPECT_NE(device_.evaluate("f_cross"), 0);
}

// LAMMPS does not renew its own list of cross terms in a minimization, so the lists must last.
TEST_P(MolecularFixes, CmapTakesPartInAMinimization) {
  both(tetrapeptide() + "neighbor 3 bin\ndisplace_atoms all random 0.1 0.1 0.1 5\nthermo 0\nminimize 0 0 15 100");
  expect_same_minimum("fix cmap", {"pe", "f_cross"});
  EXPECT_LE(steps_with_copies(), 1);
}

TEST_P(MolecularFixes, RestraintsOfEveryKindRampOverTheRun) {
  expect_resident(restrained_liquid("40") + R"(
    fix pull all restrain bond 30 40 5 5 1 3
    fix move all nph iso 1 1 2
    fix mean all ave/time 1 7 10 f_shape)",
                  {"f_shape", "f_shape[1]", "f_shape[2]", "f_shape[3]", "f_pull", "f_mean"});
  expect_on_device("fix restrain");
  both("run 10 start 0 stop 100");
  expect_same_value("f_pull");
  expect_same_atoms();
}

TEST_P(MolecularFixes, RestraintsTakePartInAMinimization) {
  for (const char* stiffer : {"10", "40"}) {
    both("clear\n" + restrained_liquid(stiffer) + "thermo 0\nminimize 0 0 12 100");
    expect_same_minimum("fix restrain", {"pe", "f_shape", "f_shape[2]"});
  }
}

MDACCEL_INSTANTIATE(MolecularFixes, Precision::full);

}  // namespace
}  // namespace mdaccel::test
