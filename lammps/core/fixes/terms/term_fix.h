#pragma once

#include "lammps/core/bind/device_fix.h"

namespace mdaccel::lammps {

/// This is the base of the fixes whose forces act between atoms, and so are a ForceTerm. The term's energy and virial
/// go to the fix's own members, and count in a barostat or minimizer on the device as fix_modify says.
template <typename CpuStyle>
class TermFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  bool can_rehearse() const override { return true; }
  bool tallies_its_energy() const override { return true; }

  void take_results() override {
    if (tallied_ == nullptr) return;
    const TermTotals totals = tallied_->totals();
    take_energy(totals.energy);
    if (wants_virial_) std::copy(totals.virial.begin(), totals.virial.end(), this->virial);
  }

 protected:
  /// Gives the fix the term's energy on this rank.
  virtual void take_energy(double energy) = 0;

  bool plan_ahead(const Placement& /*placement*/) override {
    forget_tallies();
    return true;
  }

  /// Keeps take_results from overwriting the outputs, as a hook on the host must.
  void forget_tallies() { tallied_ = nullptr; }
  bool minimizes() const { return this->update->whichflag == 2; }

  /// Returns this step's eflag, which LAMMPS passes only to hooks that the device does without.
  int present_eflag() const {
    const LAMMPS_NS::Update& run = *this->update;
    return (run.eflag_global == run.ntimestep ? LAMMPS_NS::ENERGY_GLOBAL : 0) |
           (run.eflag_atom == run.ntimestep ? LAMMPS_NS::ENERGY_ATOM : 0);
  }

  /// Records the term's forces, with the tallies that the flags ask for and at least `least`.
  void add_term(ForceTerm& term, int eflag, int vflag, Tallies least) {
    System& system = this->system();
    const Totals totals =
        (minimizes() ? this->thermo_energy : this->thermo_virial) != 0 ? Totals::counted : Totals::apart;
    if (this->is_rehearsing())
      return system.add_forces(term, std::max(least, tallies_for(vflag != 0 && this->thermo_virial != 0, false)),
                               totals);

    this->ev_init(eflag, vflag);
    wants_virial_ = this->vflag_global != 0;
    const Tallies tallies = std::max(least, tallies_for(wants_virial_, this->eflag_atom != 0 || this->vflag_atom != 0));
    system.add_forces(term, tallies, totals);
    tallied_ = tallies != Tallies::none ? &term : nullptr;
    if (tallies != Tallies::per_atom) return;
    system.fetch_sums();
    term.add_atom_tallies(this->eflag_atom != 0 ? this->eatom : nullptr,
                          this->vflag_atom != 0 ? flat(this->vatom) : nullptr);
    this->session().report().note_copy();
  }

 private:
  /// This is the term if its last forces came with totals.
  ForceTerm* tallied_ = nullptr;
  bool wants_virial_ = false;
};

}  // namespace mdaccel::lammps
