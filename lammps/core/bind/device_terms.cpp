#include "lammps/core/bind/device_terms.h"

#include "kspace.h"
#include "lammps/core/bind/guests/guest_styles.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_topology.h"

namespace mdaccel::lammps {

DeviceTerms::~DeviceTerms() noexcept(false) {
  if (session_) session_->styles_changed();
}

void DeviceTerms::attach(LAMMPS* lmp, const std::function<void()>& forget_terms) {
  use_plain_names_in_run(lmp);
  const std::shared_ptr<Session> present = LAMMPS_NS::FixGPU::require_session(lmp);
  if (present != session_) forget_terms();
  session_ = present;
  forget_terms_ = forget_terms;
  watch_ = {};
  latest_terms.clear();
  unsupported_reason_.clear();
  keep_on_host_if(has_other_topology(lmp), "this form of topology");
  keep_on_host_if(leaves_forces_to_guest(lmp), "a run that is mostly another maker's potential");
}

void DeviceTerms::start_over() {
  forget_terms_();
  latest_terms.clear();
  load_terms_again();
}

void DeviceTerms::keep_on_host_if(bool condition, const std::string& reason) {
  if (condition) unsupported_reason_ = reason;
}

std::optional<Arrival> DeviceTerms::arrivals() {
  check_order(session_->system().atoms().generation() > 0, "the atoms are loaded before a style's terms");
  return watch_.look(session_->system().atoms());
}

TallyTargets TallyTargets::of(Pair& pair) {
  return {pair.eflag_global ? &pair.eng_vdwl : nullptr, pair.eflag_global ? &pair.eng_coul : nullptr,
          pair.vflag_global ? pair.virial : nullptr, pair.eflag_atom ? pair.eatom : nullptr,
          pair.vflag_atom ? flat(pair.vatom) : nullptr};
}

void TallyTargets::take_from(ForceTerm& term) const {
  if (energy != nullptr || virial != nullptr) {
    const TermTotals sums = term.totals();
    if (energy != nullptr) *energy += sums.energy;
    if (coulomb_energy != nullptr) *coulomb_energy += sums.coulomb_energy;
    for (int k = 0; k < 6 && virial != nullptr; ++k) virial[k] += sums.virial[k];
  }
  if (atom_energies != nullptr || atom_virials != nullptr) term.add_atom_tallies(atom_energies, atom_virials);
}

std::vector<TermSlot> term_slots(LAMMPS* lmp) {
  std::vector<TermSlot> slots;
  const auto add = [&](const std::string& kind, const char* name, auto* style) {
    slots.push_back(
        {kind + " " + plain_name(name), dynamic_cast<DeviceTerms*>(style), std::string_view(name) == "zero"});
  };
  for_each_bonded_kind(lmp, [&](auto kind, auto* style, const char* name) {
    const auto* hybrid = dynamic_cast<typename decltype(kind)::Hybrid*>(style);
    if (hybrid == nullptr) return add(kind.name, name, style);
    for (int m = 0; m < hybrid->nstyles; ++m) add(kind.name, hybrid->keywords[m], hybrid->styles[m]);
  });
  if (LAMMPS_NS::KSpace* solver = lmp->force->kspace) {
    add("kspace", lmp->force->kspace_style, solver);
    slots.back().is_switched_off = solver->compute_flag == 0;
  }
  return slots;
}

}  // namespace mdaccel::lammps
