// AMOEBA's valence terms: angle and improper amoeba, and the fixes amoeba/pitorsion and amoeba/bitorsion.
#include <cmath>
#include <fstream>

#include "improper.h"
#include "lammps/core/host/host.h"
#include "tests/support/engine.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

std::string with_source(const std::string& name) {
  return "variable source index " + lammps_source().string() + "\n" + part(name);
}

// Returns the commands for a pair style that computes nothing, but has the valence terms' switches and coefficients.
std::string idle_pair_style(const std::string& settings) {
  return "pair_style amoeba " + settings + R"(
    pair_coeff * * ${source}/examples/amoeba/amoeba_ubiquitin.prm ${source}/examples/amoeba/amoeba_ubiquitin.key
    pair_modify compute no
  )";
}

std::string protein() { return with_source("ubiquitin") + "pair_modify compute no\nneighbor 0.5 bin\nthermo 10\n"; }

const std::vector<std::string> valence_outputs{"eangle", "eimp", "f_pi", "f_bi", "pxy", "pxz", "pyz"};

// Writes three grids that are not periodic, evenly spaced or square, and that some angles lie beyond.
void write_uneven_grids(const std::filesystem::path& path) {
  const std::vector<double> angles{-170, -120, -95, -60, 0, 45, 110, 150, 165};
  std::ofstream file(path);
  file << "Uneven grids\n\n3 bitorsion types\n";
  for (std::size_t type = 1; type <= 3; ++type) {
    const std::size_t columns = angles.size() - type;
    file << '\n' << type << ' ' << angles.size() << ' ' << columns << '\n';
    for (std::size_t j = 0; j < columns; ++j) {
      for (const double phi : angles)
        file << phi << ' ' << angles[j] + 30 << ' ' << std::sin(phi / 70 + angles[j] / 200) << '\n';
    }
  }
}

class AmoebaValence : public ResidentFixes {
 protected:
  void expect_all_on_device() {
    for (const char* style : {"angle amoeba", "improper amoeba", "fix amoeba/pitorsion", "fix amoeba/bitorsion"})
      expect_on_device(style);
  }

  /// LAMMPS never sets the virial of a fix or an improper style that the pair style has switched off.
  void clear_unset_virials() {
    const LAMMPS_NS::LAMMPS& lammps = engine_of(cpu_);
    std::fill_n(lammps.force->improper->virial, 6, 0.0);
    for (const char* id : {"pi", "bi"}) std::fill_n(lammps.modify->get_fix_by_id(id)->virial, 6, 0.0);
  }

  void expect_angles_on_host(const std::string& commands, const std::string& reason) {
    both(commands + "\nrun 10");
    EXPECT_THAT(device_.log(), HasSubstr(reason));
    expect_same_atoms();
    expect_same_value("eangle");
  }
};

TEST_P(AmoebaValence, FollowThePairStylesSwitches) {
  for (const char* off : {"angle pitorsion", "urey improper bitorsion"}) {
    SCOPED_TRACE(off);
    both("clear\n" + protein() + idle_pair_style(std::string("exclude mpole polar ") + off));
    clear_unset_virials();
    expect_resident("fix move all nve", valence_outputs);
    expect_all_on_device();
  }
  EXPECT_EQ(device_.evaluate("eimp+f_bi"), 0);
  EXPECT_GT(device_.evaluate("f_pi"), 0);
}

TEST_P(AmoebaValence, CountInABarostatAsFixModifySays) {
  expect_resident(protein() + "fix move all nph aniso 0 0 100\nfix mean all ave/time 1 7 10 f_pi f_bi",
                  {"f_mean[1]", "f_mean[2]"});
  expect_resident("fix_modify pi virial no\nfix_modify bi virial no energy no", valence_outputs);
  expect_all_on_device();
}

// Type 1 is at an atom with four bonds, type 9 at one with three, and type 111 is water's.
TEST_P(AmoebaValence, AnglesTakeEveryMixOfTheirParts) {
  expect_resident(protein() + R"(
    angle_coeff 1 1 1 108.5 43.2 -34.7 7.9 -5.7 10.2
    angle_coeff 1 ub 12 2.1
    angle_coeff 3 ba 0 18.7 1.509 1.448
    angle_coeff 9 1 1 122 80 -64 15 -10 19
    angle_coeff 9 ub 20 2.4
    angle_coeff 111 ba 5 7 0.95 0.96
    compute each all pe/atom angle
    compute squares all reduce sumsq c_each
    fix move all nve)",
                  {"eangle", "c_squares"});
  expect_on_device("angle amoeba");
}

TEST_P(AmoebaValence, AnglesWorkInAHybridAndUnderFixAdapt) {
  expect_resident(protein() + R"(
    angle_style hybrid harmonic amoeba
    angle_coeff 1*9 harmonic 50 112
    angle_coeff 10* amoeba 1 1 115 60 -30 8 -5 10
    angle_coeff 10* amoeba ba 4 5 1.4 1.3
    angle_coeff 10* amoeba ub 3 2.3
    fix move all nve)",
                  {"eangle"});
  expect_on_device("angle amoeba");
  expect_resident("clear\n" + protein() + R"(
    variable stiffness equal ramp(40,90)
    fix stiffen all adapt 5 angle amoeba k2 9*22 v_stiffness
    fix move all nve)",
                  {"eangle"});
  expect_on_device("angle amoeba");
}

TEST_P(AmoebaValence, AnglesStayOnTheHostWhereTheCpuStyleLeavesPartsOut) {
  expect_angles_on_host(protein() + R"(
    fix move all nve
    compute stress all centroid/stress/atom NULL angle improper
    compute squares all reduce sumsq c_stress[4]
    thermo_style custom step pe c_squares)",
                        "the centroid stress of in-plane angles");
  expect_same_value("c_squares");
  expect_angles_on_host("clear\nnewton on off\n" + protein() + "fix move all nve", "in-plane angles with newton off");
}

TEST_P(AmoebaValence, BitorsionsTakeUnevenGrids) {
  const TemporaryFolder folder;
  write_uneven_grids(folder.path() / "grids");
  expect_resident("variable grids index " + (folder.path() / "grids").string() + "\n" + protein() + "fix move all nve",
                  valence_outputs);
}

// LAMMPS does not renew the two fixes' lists in a minimization, so the lists must last.
TEST_P(AmoebaValence, TakePartInAMinimization) {
  both(protein() + "neighbor 4 bin\nthermo 0\nminimize 0 0 10 100");
  expect_all_on_device();
  expect_on_device("minimize cg");
  expect_same_atoms();
  for (const char* value : {"pe", "f_pi", "f_bi"}) expect_same_value(value);
  EXPECT_LE(steps_with_copies(), 1);
}

TEST_P(AmoebaValence, GoIntoDataAndRestartFiles) {
  const TemporaryFolder folder;
  expect_resident(protein() + "fix move all nve");
  const auto written_terms = [&](Lammps& lammps) {
    lammps.run("write_data " + (folder.path() / "data").string() + " nocoeff");
    const std::string text = text_of(folder.path() / "data");
    return text.substr(text.find("\nPiTorsions"));
  };
  EXPECT_EQ(written_terms(device_), written_terms(cpu_));

  const std::string file = folder.path() / "restart";
  device_.run("write_restart " + file);
  const std::string restart = "clear\nread_restart " + file + "\n" + with_source("ubiquitin-fixes") +
                              "special_bonds lj/coul 0.5 0.5 0.5 one/five yes\nfix move all nve\n";
  both(restart + idle_pair_style("exclude mpole polar pitorsion"));
  clear_unset_virials();
  expect_resident("", valence_outputs);
  EXPECT_NE(device_.evaluate("f_bi"), 0);
  // LAMMPS leaves these coefficients out of the file, and its own style then crashes.
  EXPECT_THAT([&] { device_.run(restart + idle_pair_style("exclude mpole polar") + "run 0"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("but coefficients for 0 types")));
}

MDACCEL_INSTANTIATE(AmoebaValence, Precision::full);

}  // namespace
}  // namespace mdaccel::test
