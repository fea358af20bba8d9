#include "lammps/core/session.h"

#include <algorithm>
#include <utility>

#include "lammps/core/run_plan.h"
#include "lib/error.h"

namespace mdaccel::lammps {

DevicePair* device_style(const PairSlot& slot) {
  auto* style = dynamic_cast<DevicePair*>(slot.pair);
  return style != nullptr && style->is_on_device() ? style : nullptr;
}

System* system_if_host_is_stale(LAMMPS* lmp) {
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  if (!session || !session->holds_resident_atoms()) return nullptr;
  const Atoms& atoms = session->system().atoms();
  const bool is_current = atoms.positions.is_current_on_host() && atoms.velocities.is_current_on_host();
  return is_current && !session->host_lacks_atom_tallies ? nullptr : &session->system();
}

Session::Session(LAMMPS* lmp, PackageOptions options, int process)
    : lmp_(lmp),
      options_(std::move(options)),
      context_(choose_device(options_.request, {options_.device_count, process}), options_.tuning),
      precision_(context_.format().precision),
      system_(context_, [this] { return view_atoms(lmp_, ghosts_); }),
      report_(lmp, *this) {}

void Session::load(Ghosts ghosts) {
  // Coefficients and tables outlast a load, unless the styles or the length unit have changed.
  const bool same_styles = std::exchange(loaded_, std::nullopt).has_value();
  const double old_length_unit = context_.format().length_unit;
  if (!same_styles) {
    terms_.clear();
    for (PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp_)) {
      if (DevicePair* style = device_style(slot)) terms_.push_back({std::move(slot), style});
    }
    system_.set_term_count(terms_.size());
  }
  ghosts_ = ghosts;
  system_.load(view_region(lmp_, ghosts));
  for (Term& term : terms_) {
    term.computed_since_load = false;
    if (!same_styles || context_.format().length_unit != old_length_unit) term.style->parameters_changed = true;
  }
  update_parameters();
  system_.rebuild(false);
  loaded_ = ghosts;
  loaded_build_ = BuildStamp(lmp_);
}

void Session::update_parameters() {
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    DevicePair* style = term.style;
    if (!style->parameters_changed) continue;
    const Potential potential = style->potential(term.slot);
    const auto rules_for = [&](const auto& part) {
      const auto cutoff_of = [&](int i, int j) { return part.cutoff(i, j); };
      ListRules rules = view_list_rules(lmp_, term.slot, cutoff_of, style->weighs_special_bonds());
      if (!options_.builds_lists) rules.host_list = [this, pair = term.slot.pair] { return view_list(lmp_, *pair); };
      return rules;
    };
    PairForce& force = system_.term(index);
    force.set_potential(potential);
    force.list().set_rules(rules_for(*potential));
    if (force.bonds() != nullptr) force.bonds()->list().set_rules(rules_for(*potential->bonds()));
    force.on_field_exchange([style](double* values) { style->exchange_field(values); });
    style->parameters_changed = false;
  }
}

std::size_t Session::index_of(const DevicePair& style) const {
  const auto found = std::find_if(terms_.begin(), terms_.end(), [&](const Term& term) { return term.style == &style; });
  if (found == terms_.end()) throw Error("a pair style was called that is not part of this run; use it without /gpu");
  return found - terms_.begin();
}

void Session::prepare_offload(const DevicePair& style) {
  // Two builds on one step can leave the same stamp, so a style's second call on fresh lists starts over too.
  if (loaded_ != Ghosts::from_host || BuildStamp(lmp_) != loaded_build_ ||
      (lmp_->neighbor->ago == 0 && terms_[index_of(style)].computed_since_load)) {
    return load(Ghosts::from_host);
  }
  update_parameters();
  system_.atoms().positions.on_host(Access::overwrite);
  // Monte Carlo fixes swap types without a rebuild.
  system_.atoms().types.on_host(Access::overwrite);
  system_.sites().atoms_changed();
}

void Session::widen(const std::string& reason) {
  report_.print("note: " + reason + ", so the rest of this run is in double precision");
  system_.tasks().flush();
  context_.set_precision(Precision::full);
  loaded_.reset();
}

void Session::widen_after_overflow() {
  if (!context_.device().info().has_double) {
    throw Error("a pair force is too large for single precision; separate overlapping atoms with delete_atoms overlap");
  }
  widen("a pair force is too large for a float");
  load(Ghosts::from_host);
}

void Session::styles_changed() {
  loaded_.reset();
  context_.set_precision(precision_);
}

PairForce& Session::compute(DevicePair& style, Tallies tallies) {
  if (collecting_) return system_.term(index_of(style));
  host_has_ghosts_ = true;
  if (lmp_->update->whichflag == 2 && context_.format().precision == Precision::mixed) {
    const RunPlan* plan = PlannedRun::present_plan(lmp_);
    if (plan == nullptr || !plan->is_resident()) widen("a minimizer on the host would stall on the rounding of floats");
  }
  prepare_offload(style);
  const std::size_t index = index_of(style);
  while (!system_.add_term_to(flat(lmp_->atom->f), index, tallies)) widen_after_overflow();
  terms_[index].computed_since_load = true;
  report_.note_copy();
  return system_.term(index);
}

void Session::collect_results(int eflag, int vflag, bool host_has_ghosts) {
  host_has_ghosts_ = host_has_ghosts;
  const Temporarily mode(collecting_, true);
  lmp_->force->pair->compute(eflag, vflag);
}

}  // namespace mdaccel::lammps
