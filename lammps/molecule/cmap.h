#pragma once

#include "fix_cmap.h"
#include "lammps/core/fixes/terms/bonded_fix.h"
#include "potentials/bonded/formulas.h"

namespace mdaccel::lammps {

/// Binds fix cmap, whose cross terms go through the bonded loop. The CPU style still reads the maps and the terms,
/// finds the maps' derivatives, and carries each atom's terms to other ranks and into files.
class Cmap : public BondedFix<LAMMPS_NS::FixCMAP> {
 public:
  using BondedFix::BondedFix;

 private:
  // The CPU style has room for so many maps, and leaves those that the file lacks at 0.
  static constexpr int map_count = 6;

  void take_energy(double energy) override { ecmap = energy; }

  const char* term_name() const override { return "CMAP"; }

  BondedPotential potential() const override {
    constexpr double spacing = 360.0 / MAP_NODES;
    std::vector<CorrectionMap> maps;
    std::vector<double> table;
    for (int m = 0; m < map_count; ++m) {
      maps.push_back({static_cast<double>(table.size())});
      for (int node = 0; node < MAP_NODES * MAP_NODES; ++node) {
        const int i = node / MAP_NODES;
        const int j = node % MAP_NODES;
        // The CPU style's derivatives are by degrees, and their grids start at 0 degrees.
        const int k = (i + MAP_NODES / 2) % MAP_NODES;
        const int l = (j + MAP_NODES / 2) % MAP_NODES;
        table.insert(table.end(), {cmapgrid[m][i][j], spacing * d1cmapgrid[m][k][l], spacing * d2cmapgrid[m][k][l],
                                   spacing * spacing * d12cmapgrid[m][k][l]});
      }
    }
    return BondedPotential(maps, std::move(table));
  }

  // A term belongs to its middle atom.
  std::vector<int> owned_rows() override {
    std::vector<int> rows;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int k = 0; k < num_crossterm[i]; ++k) {
        if (crossterm_type[i][k] == 0 || crossterm_atom3[i][k] != atom->tag[i]) continue;
        rows.push_back(crossterm_type[i][k] - 1);
        for (const auto* ids :
             {crossterm_atom1, crossterm_atom2, crossterm_atom3, crossterm_atom4, crossterm_atom5, crossterm_atom3})
          rows.push_back(static_cast<int>(ids[i][k]));
      }
    }
    return rows;
  }
};

}  // namespace mdaccel::lammps
