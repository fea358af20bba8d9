// A made-up molecule for AMOEBA and HIPPO, which has every kind of local frame, two polarization groups and 1-5 pairs.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

namespace mdaccel::test {

/// Describes one atom of the molecule, whose Tinker type is its place from 1 on.
struct PolarizableAtom {
  std::array<double, 3> position;
  int bonded_to;
  /// These are the types that define its frame, and those that share its group.
  const char* frame;
  const char* group;
};

// Atom 5 is chiral, and atom 10 is an ion beside the molecule.
inline constexpr std::array<PolarizableAtom, 10> polarizable_atoms{{{{0.0, 0.0, 0.0}, 0, "-2 -3 -4", "2 3"},
                                                                    {{-0.5, 0.9, 0.5}, 1, "1", "1"},
                                                                    {{-0.6, -0.9, 0.4}, 1, "1 2", "1"},
                                                                    {{1.4, 0.0, 0.4}, 1, "1 -5 -6", "5 6"},
                                                                    {{2.1, 1.1, -0.2}, 4, "4 7 8", "4 7 8"},
                                                                    {{1.9, -0.9, 0.1}, 4, "4", "4"},
                                                                    {{3.5, 1.1, 0.3}, 5, "-5 -9", "5 9"},
                                                                    {{2.0, 1.2, -1.3}, 5, "5 7", "5"},
                                                                    {{4.0, 1.9, -0.2}, 7, "7 5", "7"},
                                                                    {{1.0, 3.0, 2.7}, 0, "", ""}}};

/// Writes a parameter file in which no two types and no two factors are alike.
inline void write_polarizable_model(const std::filesystem::path& path, bool is_hippo) {
  std::ofstream file(path);
  const auto section = [&](const char* title, const auto& write_type) {
    file << "\n##########\n##    ##\n##  " << title << "  ##\n##    ##\n##########\n\n";
    for (int type = 1; type <= 10; ++type) write_type(type, polarizable_atoms.at(type - 1));
  };
  const std::array<const char*, 6> factors{"vdw", "rep", "disp", "mpole", "polar", "induce"};
  section("Force Field Definition", [&](int k, const auto&) {
    if (k == 1)
      file << "forcefield TOY\nradiusrule CUBIC-MEAN\nradiustype R-MIN\nradiussize DIAMETER\nepsilonrule HHG\n";
    if (k == 1) file << "dielectric 1.2\npolarization MUTUAL\ndirect-11-scale 0.1\nmutual-11-scale 0.8\n";
    for (int level = 2; level <= 5 && k <= 6; ++level) {
      const double factor = level == 2 ? 0 : 0.25 * (level - 3) + 0.03 * k;
      file << factors.at(k - 1) << "-1" << level << "-scale " << factor << '\n';
      if (k == 5) file << "polar-1" << level << "-intra " << factor / 2 << '\n';
    }
  });
  section("Atom Type Definitions",
          [&](int k, const auto&) { file << "atom " << k << ' ' << k << " X \"Toy\" 6 12.0 2\n"; });
  section("Atomic Multipole Parameters", [&](int k, const PolarizableAtom& atom) {
    const auto moment = [k](int n) { return std::round(150 * std::sin(1.7 * k * n + n)) / 1000; };
    file << "multipole " << k << ' ' << atom.frame << ' ' << 0.04 * (k - 5.5) * (k % 2 == 0 ? 1 : -1) << "\n  "
         << moment(1) << ' ' << moment(2) << ' ' << moment(3) << "\n  " << moment(4) << "\n  " << moment(5) << ' '
         << moment(6) << "\n  " << moment(7) << ' ' << moment(8) << ' ' << -moment(4) - moment(6) << '\n';
  });
  section("Dipole Polarizability Parameters", [&](int k, const PolarizableAtom& atom) {
    file << "polarize " << k << ' ' << 0.3 + 0.05 * k << ' '
         << (is_hippo     ? ""
             : k % 3 == 0 ? "0.34 "
                          : "0.39 ")
         << atom.group << '\n';
  });
  if (!is_hippo) {
    return section("Van der Waals Parameters", [&](int k, const auto&) {
      file << "vdw " << k << ' ' << 2.4 + 0.05 * k << ' ' << 0.01 * k << (k % 2 == 0 ? " 0.9\n" : "\n");
    });
  }
  // The exponents lie both close together and far apart.
  const auto exponent = [](int k) { return 3.4 + 0.017 * k * k; };
  section("Pauli Repulsion Parameters", [&](int k, const auto&) {
    file << "repulsion " << k << ' ' << 1 + 0.1 * k << ' ' << exponent(11 - k) << ' ' << 0.5 + 0.2 * k << '\n';
  });
  section("Dispersion Parameters",
          [&](int k, const auto&) { file << "dispersion " << k << ' ' << 2 + k << ' ' << exponent(k) << '\n'; });
  section("Charge Penetration Parameters",
          [&](int k, const auto&) { file << "chgpen " << k << ' ' << 1 + k % 4 << ' ' << exponent(k) << '\n'; });
  section("Charge Transfer Parameters", [&](int k, const auto&) {
    file << "chgtrn " << k << ' ' << k % 3 << ' ' << (k % 4 == 0 ? 0 : exponent(k)) << '\n';
  });
}

/// Writes a data file with eight such molecules, which point different ways, in a box of about 14 Angstroms. With a
/// `handedness` of -1 they are mirrored.
inline void write_polarizable_molecules(const std::filesystem::path& path, int handedness) {
  std::string atoms;
  std::string bonds;
  std::string types;
  int bond_count = 0;
  for (int id = 1; id <= 80; ++id) {
    const int molecule = (id - 1) / 10;
    const int type = id - 10 * molecule;
    const PolarizableAtom& atom = polarizable_atoms.at(type - 1);
    atoms += std::to_string(id) + ' ' + std::to_string(molecule + 1) + " 1 0";
    for (int axis = 0; axis < 3; ++axis) {
      const double place = 7.0 * (molecule >> axis & 1) + 1.5 + atom.position.at((axis + molecule) % 3) +
                           0.05 * std::sin(id * (axis + 2.0));
      atoms += ' ' + std::to_string(axis == 2 ? handedness * (place - 7.25) : place);
    }
    atoms += '\n';
    types += std::to_string(id) + ' ' + std::to_string(type) + '\n';
    if (atom.bonded_to != 0)
      bonds += std::to_string(++bond_count) + " 1 " + std::to_string(id) + ' ' +
               std::to_string(10 * molecule + atom.bonded_to) + '\n';
  }
  std::ofstream(path) << "Polarizable molecules\n\n80 atoms\n"
                      << bond_count << " bonds\n1 atom types\n1 bond types\n"
                      << "0 14 xlo xhi\n0 13.5 ylo yhi\n-7.25 7.25 zlo zhi\n\nMasses\n\n1 12\n\nAtoms\n\n"
                      << atoms << "\nBonds\n\n"
                      << bonds << "\nTinker Types\n\n"
                      << types;
}

}  // namespace mdaccel::test
