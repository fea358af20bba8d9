#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/tallying_fix.h"

namespace mdaccel::lammps {

/// This is the base of the fixes whose forces act between atoms, and so are a ForceTerm. The term's energy and virial
/// go to the fix's own members, and count in a barostat or minimizer on the device as fix_modify says.
template <typename CpuStyle>
class TermFix : public FixOnDevice<CpuStyle>, public TallyingFix {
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
  void forget_tallies() {
    tallied_ = nullptr;
    forget_atom_tallies();
  }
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
    const int atom_eflag = this->thermo_energy != 0 ? eflag & LAMMPS_NS::ENERGY_ATOM : 0;
    const int atom_vflag = this->thermo_virial != 0 ? vflag & per_atom_virials : 0;
    const bool wants_virial = this->thermo_virial != 0 && (vflag & ~per_atom_virials) != 0;
    const Tallies tallies = std::max(least, tallies_for(wants_virial, atom_eflag != 0 || atom_vflag != 0));
    system.add_forces(term, tallies, totals);
    if (tallies == Tallies::per_atom)
      note_atom_tallies({atom_eflag, atom_vflag, &term, nullptr, this->update->ntimestep, this->is_rehearsing()});
    if (this->is_rehearsing()) return;
    this->ev_init(eflag & ~LAMMPS_NS::ENERGY_ATOM, vflag & ~per_atom_virials);
    wants_virial_ = wants_virial;
    tallied_ = tallies != Tallies::none ? &term : nullptr;
  }

 private:
  void copy_tallies_to_host(const AtomTallies& tallies) override {
    this->system().program().flush();
    this->ev_setup(tallies.eflag, tallies.vflag);
    tallies.term->add_atom_tallies(this->eflag_atom != 0 ? this->eatom : nullptr,
                                   this->vflag_atom != 0 ? flat(this->vatom) : nullptr);
    if (this->cvflag_atom != 0) tallies.term->add_centroid_virials(flat(this->cvatom));
    this->session().report().note_copy();
  }

  /// This is the term if its last forces came with totals.
  ForceTerm* tallied_ = nullptr;
  bool wants_virial_ = false;
};

}  // namespace mdaccel::lammps
