// Coefficients that are changed before `run ... pre no`.
#include <fstream>
#include <map>
#include <regex>

#include "fmt/format.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

const std::string soft_melt = melt + "pair_style soft 1.5\npair_coeff * * 1\n";

const char* const offloading = "group front type 1\natom_modify first front";

// The fluid with another atom style, whose atoms have masses of their own.
std::string melt_of(const std::string& atom_style) {
  return "atom_style " + atom_style + std::regex_replace(melt, std::regex(R"(mass \* 1.0)"), "set group all mass 1");
}

std::string molecules() {
  return part("chains") +
         "pair_style lj/cut 2\npair_coeff * * 0.3 0.8\nbond_style harmonic\nbond_coeff * 100 0.9\nfix 1 all nve\n";
}

class EditsWithoutSetup : public BesideCpu {
 protected:
  static std::string two_runs(const std::string& input, const std::string& edit) {
    return "clear\n" + input + "\nrun 4 post no\n" + edit + "\nrun 4 pre no post no";
  }

  bool changes_the_cpus_energy(const std::string& input, const std::string& edit) {
    cpu_.run(two_runs(input, ""));
    const double unedited = cpu_.thermo("pe");
    cpu_.run(two_runs(input, edit));
    return cpu_.thermo("pe") != unedited;
  }

  /// Returns whether the edit changes the CPU's energy.
  bool compare(const std::string& input, const std::string& edit) {
    const bool acts = changes_the_cpus_energy(input, edit);
    device_.run(two_runs(input, edit));
    EXPECT_NEAR(device_.thermo("pe"), cpu_.thermo("pe"), GetParam().tolerance() * std::abs(cpu_.thermo("pe")));
    expect_same_atoms();
    return acts;
  }

  void expect_refusal(const std::string& input, const std::string& edit, const std::string& words) {
    device_.run("clear\n" + input + "\nrun 2 post no\n" + edit);
    EXPECT_THAT([&] { device_.run("run 2 pre no"); }, fails_saying(words));
  }
};

TEST_P(EditsWithoutSetup, PairStylesThatReadTheirCoefficientsFollowThem) {
  EXPECT_TRUE(compare(soft_melt, "pair_coeff 1 1 10"));
  EXPECT_TRUE(compare(soft_melt + offloading, "pair_coeff 2 2 10"));
  EXPECT_TRUE(
      compare(melt + "pair_style hybrid/overlay lj/cut 2.5 soft 1.5\npair_coeff * * lj/cut 1 1\npair_coeff * * soft 1",
              "pair_coeff 1 1 soft 10\npair_coeff * * lj/cut 2 1"));
}

TEST_P(EditsWithoutSetup, EveryFormulaThatFollowsAnEditDoesSoAsOnTheCpu) {
  const std::string spheres = melt_of("sphere") + "set group all diameter 0.5\ncomm_modify vel yes\n";
  for (const auto& [style, before, edit] : std::vector<std::array<std::string, 3>>{
           {"beck 2", "399 0.1 0.7 4.4 0.0004", "pair_coeff 1 1 500 0.2 0.6 4 0.001"},

           {"dpd 0 1.5 7", "25 4", "pair_coeff 1 1 40 6"},
           {"gauss 2", "-3 1", "pair_coeff 1 1 -5 2"},
           {"yukawa 1 2", "3", "pair_coeff 1 1 5"},
           {"yukawa/colloid 1 2", "3", "pair_coeff 1 1 5"}}) {
    SCOPED_TRACE(style);
    EXPECT_TRUE(compare(fmt::format("{}pair_style {}\npair_coeff * * {}", spheres, style, before), edit));
  }
}

TEST_P(EditsWithoutSetup, TablesAndManyBodyFilesAreFollowed) {
  const TemporaryFolder folder;
  const std::string table = folder.path() / "soft.table";
  cpu_.run(soft_melt + "pair_coeff 2 2 10\npair_write 1 1 99 r 0.1 1.5 " + table +
           " WEAK\npair_write 2 2 99 r 0.1 1.5 " + table + " STRONG");
  EXPECT_TRUE(compare(melt + "pair_style table linear 99\npair_coeff * * " + table + " WEAK",
                      "pair_coeff 1 1 " + table + " STRONG"));

  const std::string crystal = R"(
    units metal
    lattice diamond 5.43
    region box block 0 2 0 2 0 2
    create_box 1 box
    create_atoms 1 box
    mass 1 28
    velocity all create 900 5 loop geom
    fix 1 all nve
  )";
  for (const std::string style : {"sw", "tersoff", "tersoff/mod", "tersoff/zbl", "vashishta"}) {
    SCOPED_TRACE(style);
    // Each entry is the three elements, and numbers of which one, an energy, is left open.
    const auto file_with = [&](const std::string& energy) {
      const std::map<std::string, std::string> entries{
          {"sw", energy + " 2.1 1.8 21 1.2 -0.33 7 0.6 4 0 0"},
          {"tersoff", "3 1 0 1e5 16 -0.6 0.8 1e-6 1.7 " + energy + "e2 2.85 0.15 2.5 1830"},
          {"tersoff/mod", "1 2.3 -0.365 1 1 1.35 " + energy + "e2 3 0.3 3.2 3280 0.53 0.2 7e5 1e6 1 26"},
          {"tersoff/zbl", "3 1 0 1e5 16 -0.6 0.8 1e-6 1.7 " + energy + "e2 2.85 0.15 2.5 1830 14 14 0.95 14"},
          {"vashishta", "23 7 1.2 1.2 5 " + energy + " 3 0 4.5 9 1 2.9 5 -0.33"}};
      const std::string path = folder.path() / energy;
      std::ofstream(path) << "Si Si Si " << entries.at(style) << '\n';
      return "pair_coeff * * " + path + " Si";
    };
    EXPECT_TRUE(compare(fmt::format("{}pair_style {}\n{}", crystal, style, file_with("2")), file_with("3")));
  }
}

TEST_P(EditsWithoutSetup, PairStylesThatDeriveTheirNumbersKeepThem) {
  EXPECT_FALSE(compare(melt, "pair_coeff * * 2 0.9"));
  const std::string polar =
      melt_of("hybrid sphere dipole") +
      "set atom 1*250 charge 0.3\nset atom 251*500 charge -0.3\nset group all dipole/random 3 0.2\n";
  const std::string ewald = "\nkspace_style ewald 1e-2";
  // The device keeps what it has, so for the rest it is enough that the CPU ignores the edit.
  for (const std::string& style : std::vector<std::string>{
           "lj/charmm/coul/charmm 2 2.5", "lj/charmm/coul/long 2 2.5" + ewald, "lj/charmmfsw/coul/long 2 2.5" + ewald,
           "lj/class2 2.5", "lj/class2/coul/long 2.5" + ewald, "lj/cut/coul/cut 2.5", "lj/cut/coul/debye 1 2.5",
           "lj/cut/coul/dsf 1 2.5", "lj/cut/coul/long 2.5" + ewald, "lj/cut/coul/msm 2.5\nkspace_style msm 1e-2",
           "lj/cut/dipole/cut 2.5", "lj/cut/dipole/long 2.5\nkspace_style ewald/disp 1e-2", "lj96/cut 2.5"}) {
    SCOPED_TRACE(style);
    EXPECT_FALSE(changes_the_cpus_energy(fmt::format("{}pair_style {}\npair_coeff * * 1 1", polar, style),
                                         "pair_coeff * * 2 0.9"));
  }
  EXPECT_FALSE(changes_the_cpus_energy("variable height index 3\n" + part("water") +
                                           "pair_style lj/cut/tip4p/long 1 2 1 1 0.15 4\npair_coeff * * 0 "
                                           "1\npair_coeff 1 1 0.01 1\nkspace_style pppm/tip4p 1e-2\nfix 1 all nve",
                                       "pair_coeff 1 1 0.1 1.2"));
}

TEST_P(EditsWithoutSetup, BondedStylesFollowTheirCoefficients) {
  for (const char* driver : {"", offloading}) EXPECT_TRUE(compare(molecules() + driver, "bond_coeff * 50 1.3"));
}

TEST_P(EditsWithoutSetup, WhatTheCpuWouldHalfApplyIsRefused) {
  expect_refusal(soft_melt, "pair_coeff 1 2 10", "the coefficients of pair soft have changed since the last set-up");
  expect_refusal(soft_melt, "pair_coeff 1 1 1 1.2", "a cutoff of pair soft has changed");
  expect_refusal(melt, "pair_style soft 1.5\npair_coeff * * 1", "the pair style has been replaced");
  expect_refusal(melt + "pair_style morse 2.5\npair_coeff * * 1 2 1.1", "pair_coeff 1 1 2 2 1.1",
                 "the coefficients of pair morse");
  expect_refusal(molecules(), "special_bonds lj 0 0.3 0.7", "the weights of special bonds have changed");
  // A set-up mends it.
  EXPECT_NO_THROW(device_.run("run 2\nrun 2 pre no"));
}

MDACCEL_INSTANTIATE(EditsWithoutSetup, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
