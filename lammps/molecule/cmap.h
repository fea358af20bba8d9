#pragma once

#include "fix_cmap.h"
#include "lammps/core/fixes/terms/term_fix.h"
#include "lammps/core/host/host_topology.h"
#include "potentials/bonded/formulas.h"

namespace mdaccel::lammps {

/// Binds fix cmap, whose cross terms go through the bonded loop. The CPU style still reads the maps and the terms,
/// finds the maps' derivatives, and carries each atom's terms to other ranks and into files.
class Cmap : public TermFix<LAMMPS_NS::FixCMAP> {
 public:
  using TermFix::TermFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return has_other_topology(lmp) || sizeof(LAMMPS_NS::tagint) > sizeof(int) ? "this form of topology" : "";
  }

  bool allows_timestep_on_device() const override { return true; }

  void pre_neighbor() override {
    FixCMAP::pre_neighbor();
    host_list_is_stale_ = false;
  }

  void post_force(int vflag) override {
    if (!on_device()) {
      forget_tallies();
      if (host_list_is_stale_) pre_neighbor();
      return FixCMAP::post_force(vflag);
    }
    if (!is_rehearsing()) {
      host_list_is_stale_ = true;
      // In a minimization the CPU style keeps the flag of the last run.
      if (!minimizes()) eflag_caller = present_eflag();
    }
    system().clear_remote_forces();
    // The fix's output is valid on any step.
    add_term(terms_.value(), eflag_caller & present_eflag(), vflag, Tallies::totals);
    system().return_forces();
  }

 private:
  // The CPU style has room for so many maps, and leaves those that the file lacks at 0.
  static constexpr int map_count = 6;

  void take_energy(double energy) override { ecmap = energy; }

  void atoms_were_loaded() override {
    if (!terms_) terms_.emplace(system().context(), system().atoms(), system().packed());
    terms_->set_potential(potential());
    std::vector<int> rows = owned_rows();
    if (system().packed().halo() != nullptr) return report_missing(terms_->set_local_terms(rows));
    for (auto row = rows.begin(); row != rows.end(); row += row_width) {
      const std::vector<int> ids(row + 1, row + 1 + members);
      for (int k = 0; k < members; ++k) {
        if ((row[1 + k] = atom->map(ids[k])) < 0) report_missing(ids);
      }
    }
    terms_->set_terms({std::move(rows)});
  }

  void atoms_have_migrated() override { report_missing(terms_.value().follow_migration()); }

  BondedPotential potential() const {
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

  // Returns the rows of the terms whose middle atom is an owned one. They name their atoms by ID.
  std::vector<int> owned_rows() const {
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

  void report_missing(const std::vector<int>& ids) const {
    if (!ids.empty()) stop_for_missing_atoms(lmp, "CMAP", ids);
  }

  static constexpr int members = 5;
  static constexpr int row_width = members + 2;

  std::optional<BondedForce> terms_;
  bool host_list_is_stale_ = false;
};

}  // namespace mdaccel::lammps
