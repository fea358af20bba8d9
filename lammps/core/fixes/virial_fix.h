#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/tallying_fix.h"
#include "lib/ops/tallies.h"
#include "lib/output/atom_columns.h"

namespace mdaccel::lammps {

/// This is the base of the fixes whose tasks tally a virial. Under `fix_modify virial yes`, what their operations add
/// to the atoms' tallies becomes the fix's virial, in total and for each atom.
template <typename CpuStyle>
class VirialFix : public FixOnDevice<CpuStyle>, public TallyingFix {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  void take_results() override {
    for (const ReductionResult& part : std::exchange(virials_, {})) {
      for (int k = 0; k < 6; ++k) this->virial[k] += part.on_this_rank(k);
    }
  }

 protected:
  /// Returns whether the fix records its tasks through run_with_virial, and their operations tally it.
  virtual bool can_tally_virial() const { return false; }
  /// Returns false if the CPU style leaves its virial at 0, whatever the operations tally.
  virtual bool has_virial() const { return true; }

  /// Starts a step's virial, before any call of run_with_virial.
  void start_virial(int vflag) {
    tallies_ = Tallies::none;
    if (!this->is_rehearsing()) virials_.clear();
    if (!can_tally_virial()) return;
    if (!this->is_rehearsing()) this->v_init(vflag & ~per_atom_virials);
    if (this->thermo_virial == 0 || vflag == 0) return;
    const int atom_vflag = vflag & per_atom_virials;
    if (has_virial()) tallies_ = tallies_for(/*any=*/true, atom_vflag != 0);
    if (atom_vflag == 0) return;
    note_atom_tallies({0, atom_vflag, nullptr, has_virial() ? &clear_atom_tallies() : nullptr, this->update->ntimestep,
                       this->is_rehearsing()});
  }

  /// Keeps the device's virial from the CPU style's members, as a hook on the host needs.
  void forget_virial() {
    virials_.clear();
    forget_atom_tallies();
  }

  /// Records a task on some groups, or on all atoms for 0, and adds its atoms' tallies to the virial. Its own sums come
  /// first in the result.
  template <typename Describe>
  ReductionResult run_with_virial(int group_bits, const Describe& describe) {
    ReductionResult sums = this->system().run(group_bits, [&](Task& task) {
      describe(task);
      if (tallies_ == Tallies::per_atom) ops::keep_virial(task, atom_tallies_.value().field());
      if (tallies_ != Tallies::none) ops::sum_virial(task);
    });
    if (tallies_ == Tallies::none) return sums;
    this->system().add_virial(sums.last(6));
    if (!this->is_rehearsing()) virials_.push_back(sums.last(6));
    return sums;
  }

 private:
  const Buffer& clear_atom_tallies() {
    System& system = this->system();
    if (!atom_tallies_) atom_tallies_.emplace(system.program(), system.atoms(), TALLY_COUNT);
    Field& tallies = atom_tallies_.value().field();
    system.run(0, [&](Task& task) { ops::clear_tallies(task, tallies); });
    return tallies.claim(Access::read);
  }

  void copy_tallies_to_host(const AtomTallies& tallies) override {
    // This waits for any rebuild, which may change the number of atoms.
    this->system().program().flush();
    this->v_setup(tallies.vflag);
    if (tallies.rows == nullptr) return;
    const std::vector<double>& rows = atom_tallies_.value().on_host();
    for (int i = 0; i < this->atom->nlocal; ++i)
      std::copy_n(&rows[std::size_t{TALLY_COUNT} * i + 1], 6, this->vatom[i]);
    this->session().report().note_copy();
  }

  Tallies tallies_ = Tallies::none;
  /// These are the parts of the virial that the CPU style's member still lacks.
  std::vector<ReductionResult> virials_;
  std::optional<AtomColumns> atom_tallies_;
};

}  // namespace mdaccel::lammps
