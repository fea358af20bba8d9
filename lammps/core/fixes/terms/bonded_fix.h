#pragma once

#include "lammps/core/fixes/terms/term_fix.h"
#include "lammps/core/host/host_topology.h"

namespace mdaccel::lammps {

/// This is the base of the fixes that keep bonded terms of their own with each atom, as fix cmap does. The terms go
/// through the bonded loop. The CPU style still reads them, and carries them to other ranks and into files.
template <typename CpuStyle>
class BondedFix : public TermFix<CpuStyle> {
 public:
  using TermFix<CpuStyle>::TermFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return has_other_topology(this->lmp) || sizeof(LAMMPS_NS::tagint) > sizeof(int) ? "this form of topology" : "";
  }

  bool allows_timestep_on_device() const override { return true; }

  void pre_neighbor() override {
    CpuStyle::pre_neighbor();
    host_list_is_stale_ = false;
  }

  void post_force(int vflag) override {
    if (is_switched_off()) {
      // The CPU style would leave in its virial whatever that memory held before.
      std::fill_n(this->virial, 6, 0.0);
      this->take_energy(0);
      return this->forget_tallies();
    }
    if (!this->on_device()) {
      this->forget_tallies();
      if (host_list_is_stale_) pre_neighbor();
      return CpuStyle::post_force(vflag);
    }
    if (!this->is_rehearsing()) {
      host_list_is_stale_ = true;
      // In a minimization the CPU style keeps the flag of the last run.
      if (!this->minimizes()) this->eflag_caller = this->present_eflag();
    }
    this->system().clear_remote_forces();
    // The fix's output is valid on any step.
    this->add_term(terms_.value(), this->eflag_caller & this->present_eflag(), vflag, Tallies::totals);
    this->system().return_forces();
  }

 protected:
  /// Returns what the CPU style's messages call a term.
  virtual const char* term_name() const = 0;
  virtual bool is_switched_off() const { return false; }
  virtual BondedPotential potential() const = 0;
  /// Returns a row for each term that belongs to an owned atom: its type from 0, its atoms' IDs and its owner's ID. All
  /// ranks call it together.
  virtual std::vector<int> owned_rows() = 0;

 private:
  void atoms_were_loaded() override {
    if (is_switched_off()) return;
    System& system = this->system();
    if (!terms_) terms_.emplace(system.context(), system.atoms(), system.packed());
    const BondedPotential formula = potential();
    terms_->set_potential(formula);
    std::vector<int> rows = owned_rows();
    if (system.packed().halo() != nullptr) return report_missing(terms_->set_local_terms(rows));
    const int members = formula.formula.num_atoms;
    for (auto row = rows.begin(); row != rows.end(); row += members + 2) {
      const std::vector<int> ids(row + 1, row + 1 + members);
      for (int k = 0; k < members; ++k) {
        if ((row[1 + k] = this->atom->map(ids[k])) < 0) report_missing(ids);
      }
    }
    terms_->set_terms({std::move(rows)});
  }

  void atoms_have_migrated() override {
    if (!is_switched_off()) report_missing(terms_.value().follow_migration());
  }

  void report_missing(const std::vector<int>& ids) const {
    if (!ids.empty()) stop_for_missing_atoms(this->lmp, term_name(), ids);
  }

  std::optional<BondedForce> terms_;
  bool host_list_is_stale_ = false;
};

}  // namespace mdaccel::lammps
