// ADP, EAM and meam/spline, beyond their conformance cases.
#include <cmath>
#include <fstream>
#include <map>

#include "lammps/core/host/host.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

std::string crystal(std::size_t types, const std::string& lattice) {
  return fmt::format("clear\nvariable types delete\nvariable lattice delete\nvariable types index {}\n", types) +
         fmt::format("variable lattice index \"{}\"\nvariable cells index 3\n", lattice) + part("crystal") + R"(
    compute energy all pe/atom
    compute stress all stress/atom NULL pair
    compute sums all reduce sum c_energy c_stress[1]
    thermo_style custom step pe press c_sums[*]
  )";
}

const std::string alloy = crystal(2, "fcc 3.85") + "pair_style adp\npair_coeff * * AlCu.adp Al Cu\n";
const std::string oxide = crystal(2, "fcc 4.1") + "pair_style meam/spline\npair_coeff * * TiO.meam.spline Ti O\n";

class TabulatedMetals : public BesideCpu {
 protected:
  /// This is ten times closer than the conformance cases ask in mixed precision.
  void expect_same_tallies(Lammps& tested) {
    const double tolerance = GetParam().precision == Precision::full ? 1e-11 : 1e-5;
    for (const auto& [name, width] : {std::pair("f", 3), std::pair("c_energy", 1), std::pair("c_stress", 6)})
      EXPECT_LT(relative_error(tested.per_atom(name, width), cpu_.per_atom(name, width)), tolerance) << name;
  }

  void expect_on_device(const std::string& style) {
    const std::string log = device_.log();
    EXPECT_THAT(log.substr(log.rfind("on device: ")), testing::StartsWith("on device: pair " + style));
  }

  TemporaryFolder folder_;
};

TEST_P(TabulatedMetals, EveryFileThatLammpsShipsGivesTheCpusForces) {
  const std::map<std::string, std::pair<std::vector<std::string>, std::string>> materials{
      {"potentials/AlCu.adp", {{"Al", "Cu"}, "fcc 3.85"}},
      {"potentials/Ni.adp", {{"Ni"}, "fcc 3.52"}},
      {"potentials/PdHHe.eam.he", {{"Pd", "H", "He"}, "fcc 3.5"}},
      {"potentials/Si_1.meam.spline", {{"Si"}, "diamond 5.43"}},
      {"potentials/Si_2.meam.spline", {{"Si"}, "diamond 5.43"}},
      {"potentials/Ti.meam.spline", {{"Ti"}, "bcc 3.28"}},
      {"potentials/TiO.meam.spline", {{"Ti", "O"}, "fcc 4.1"}}};
  std::size_t found = 0;
  for (const auto& file : std::filesystem::directory_iterator(lammps_source() / "potentials")) {
    const std::string name = file.path().filename();
    std::string style = name.substr(name.find('.') + 1);
    std::replace(style.begin(), style.end(), '.', '/');
    if (style != "adp" && style != "eam/he" && style != "meam/spline") continue;
    SCOPED_TRACE(name);
    const auto& [elements, lattice] = materials.at("potentials/" + name);
    std::string input =
        crystal(elements.size(), lattice) + fmt::format("pair_style {}\npair_coeff * * {}", style, name);
    for (const std::string& element : elements) input += " " + element;
    both(input + "\nrun 0");
    expect_same_tallies(device_);
    expect_on_device(style);
    // This brings atoms closer than the first knots, and densities out of their tables.
    both("displace_atoms all random 1.5 1.5 1.5 7 units box\nrun 0");
    expect_same_tallies(device_);
    ++found;
  }
  EXPECT_EQ(found, materials.size());
}

TEST_P(TabulatedMetals, TheEmbeddingEnergyEndsAsOnTheCpu) {
  // The table of F covers a part of the densities only. That of r ends short of the cutoff, with a slope.
  const auto write_tables = [&](const std::string& name, const char* more_header, double density_sign, int of_pairs) {
    std::ofstream file(folder_.path() / name);
    file << "\n\n\n1 X\n6 0.02 49 0.07 4.0 " << more_header << "\n1 40.0 3.6 fcc\n";
    for (int k = 0; k < 6; ++k) file << std::cos(k) << '\n';
    for (int k = 0; k < 49; ++k) file << density_sign * 0.01 * (1 + 4 * std::sin(0.3 * k)) << '\n';
    for (int k = 0; k < 49 * of_pairs; ++k) file << std::exp(-0.05 * (k % 49)) << '\n';
    return (folder_.path() / name).string();
  };
  for (const auto& [style, path] : {std::pair("eam/he", write_tables("narrow.eam.he", "0.05", -1, 1)),
                                    std::pair("adp", write_tables("narrow.adp", "", 1, 3))}) {
    both(crystal(1, "fcc 3.9") + fmt::format("pair_style {}\npair_coeff * * {} X\n", style, path) +
         "displace_atoms all random 0.7 0.7 0.7 7 units box\nrun 0");
    expect_same_tallies(device_);
    expect_on_device(style);
  }
}

TEST_P(TabulatedMetals, TheyTakeNewtonOffTheHostsListsAndSharedAtoms) {
  Lammps offloaded(GetParam(), "newton off neigh no tpa 4");
  for (const std::string& input : {alloy, oxide}) {
    for (Lammps* lammps : {&cpu_, &offloaded}) lammps->run(input + "run 0");
    expect_same_tallies(offloaded);
  }
  EXPECT_THAT(offloaded.log(),
              testing::AllOf(HasSubstr("on device: pair adp"), HasSubstr("on device: pair meam/spline")));
}

// With the wider skin the first pass prunes the list, and each of an atom's threads keeps its own entries.
TEST_P(TabulatedMetals, EamHasTheSameForcesWithAnySkin) {
  Lammps shared(GetParam(), "tpa 4");
  for (const char* skin : {"0.3", "2.5"}) {
    SCOPED_TRACE(skin);
    const std::string input = crystal(2, "fcc 3.6") + "pair_style eam/alloy\npair_coeff * * CuNi.eam.alloy Cu Ni\n" +
                              fmt::format("neighbor {} bin\nrun 0", skin);
    both(input);
    shared.run(input);
    expect_same_tallies(device_);
    expect_same_tallies(shared);
  }
}

TEST_P(TabulatedMetals, TheyAreMinimizedOnTheDevice) {
  for (const std::string& input : {alloy, oxide}) {
    both(input + "thermo_style custom step pe\nminimize 0 0 8 100");
    expect_same_atoms();
    expect_same_value("pe");
    EXPECT_LE(steps_with_copies(), 1);
  }
}

TEST_P(TabulatedMetals, WhatDependsOnTheHostsListsStaysThere) {
  const std::string path = folder_.path() / "three.meam.spline";
  std::ofstream file(path);
  file << "# Three elements\nmeam/spline 3 A B C\n";
  for (int k = 0; k < 21; ++k) file << "spline3eq\n3\n0 0\n0 " << 0.1 + 0.01 * k << " 0\n2 0.05 0\n4 0 0\n";
  file.close();
  both(crystal(3, "fcc 4") + "pair_style meam/spline\npair_coeff * * " + path + " A B C\nrun 0");
  expect_same_tallies(device_);
  EXPECT_THAT(device_.log(), HasSubstr("pair meam/spline is on the host because LAMMPS's choice among the functions"));

  both(alloy + "group first id 1:50\natom_modify first first\nneigh_modify include first\nrun 0");
  expect_same_value("pe");
  EXPECT_THAT(device_.log(), HasSubstr("pair adp is on the host because neigh_modify include"));
}

MDACCEL_INSTANTIATE(TabulatedMetals, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
