#include "lammps/core/bind/session.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "atom_vec.h"
#include "kernels/output/structure/records.h"
#include "kspace.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/ranks/transport_choice.h"
#include "lammps/core/host/charge_source.h"
#include "lammps/core/host/host_box.h"
#include "lammps/core/host/host_topology.h"
#include "lammps/core/host/ranks/mpi_ranks.h"
#include "lammps/core/host/scale_factors.h"
#include "lib/core/error.h"

namespace mdaccel::lammps {

using LAMMPS_NS::Timer;

namespace {

std::vector<double> special_weights(LAMMPS* lmp) {
  std::vector<double> weights;
  if (lmp->atom->molecular == LAMMPS_NS::Atom::ATOMIC) return weights;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (device_style(slot) == nullptr) continue;
    for (const double* set : {slot.special_lj, slot.special_coul}) weights.insert(weights.end(), set + 1, set + 4);
  }
  return weights;
}

}  // namespace

DevicePair* device_style(const PairSlot& slot) {
  auto* style = dynamic_cast<DevicePair*>(slot.pair);
  return style != nullptr && style->is_on_device() ? style : nullptr;
}

System* system_if_host_is_stale(LAMMPS* lmp) {
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  if (!session || !session->holds_resident_atoms()) return nullptr;
  const Atoms& atoms = session->system().atoms();
  const bool is_current = atoms.positions.is_current_on_host() && atoms.velocities.is_current_on_host() &&
                          atoms.groups.is_current_on_host() && atoms.charges.is_current_on_host();
  return is_current && !session->host_lacks_atom_tallies ? nullptr : &session->system();
}

bool can_advance_scalars(Session& session) { return session.context().format().precision != Precision::single; }

Session::Session(LAMMPS* lmp, PackageOptions options, const ChosenDevice& device)
    : lmp_(lmp),
      options_(std::move(options)),
      context_(device, options_.tuning),
      precision_(context_.format().precision),
      system_(context_, [this] { return view_atoms(lmp_, ghosts_); }),
      report_(lmp, *this) {
  context_.faults().on_warning = [this](const KernelWarning& warning, bigint step) { warn(warning, step); };
  check_transport_options(options_, context_.device().info().api);
  if (lmp->comm->nprocs > 1) context_.join(std::make_unique<MpiRanks>(lmp));
}

void Session::meet_other_ranks() {
  device_users_ = find_device_users(lmp_, context_.device().info());
  if (lmp_->comm->nprocs > 1) choose_transport(options_, device_users_, context_);
}

void Session::arrange(Arrangement arrangement) {
  const bool is_pooled = arrangement == Arrangement::pooled;
  system_.program().flush();
  // On standby, the terms have not made what they keep on the device.
  for (const TermSlot& slot : term_slots(lmp_)) {
    if (slot.is_on_device()) slot.style->start_over();
  }
  system_.forget_sums();
  system_.atoms().forget();
  // The first rank needs the memory of the others' lists.
  if (is_pooled && context_.ranks().rank() != 0) system_.set_term_count(0);
  context_.set_pooled(is_pooled);
  arrangement_ = arrangement;
  loaded_.reset();
}

// The warnings are in the CPU styles' words.
void Session::warn(const KernelWarning& warning, bigint step) const {
  if (warning.kind == WARNING_UNREACHABLE_LENGTH) return lmp_->error->warning(FLERR, "Shake determinant < 0.0");
  if (warning.kind == WARNING_CROWDED_ATOMS)
    return lmp_->error->warning(FLERR, "Too many neighbors in CNA for {} atoms", warning.ids[0]);
  if (warning.kind == WARNING_CROWDED_BONDS)
    return lmp_->error->warning(FLERR, "Too many common neighbors in CNA: {}x", warning.ids[0]);
  lmp_->error->warning(FLERR, "FENE bond too long: {} {} {} {}", step, warning.ids[0], warning.ids[1], warning.length);
}

void Session::find_styles(GhostSource ghosts) {
  const bool is_resident = ghosts == GhostSource::on_device;
  terms_.clear();
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp_)) {
    DevicePair* style = is_resident && is_switched_off(lmp_, slot) ? nullptr : device_style(slot);
    for (int part = 0; style != nullptr && part < style->part_count(); ++part) terms_.push_back({slot, style, part});
  }
  system_.set_term_count(terms_.size());
  other_styles_.clear();
  for (const TermSlot& slot : term_slots(lmp_)) {
    if (slot.is_on_device() && !slot.is_switched_off) other_styles_.push_back(slot.style);
  }
}

// Ranks whose devices send each other numbers need one format for them.
bool Session::lags_in_precision() {
  const bool is_promoted = context_.format().precision != precision_;
  return context_.ranks().any(is_promoted) && !is_promoted;
}

void Session::load(GhostSource ghosts) {
  // A rank that never had an atom has no arrays, and must not take that for an atom style without them.
  if (lmp_->atom->nmax == 0) lmp_->atom->avec->grow(0);
  if (ghosts == GhostSource::on_device && lags_in_precision()) promote_to_double(overflows_elsewhere);
  const std::optional<GhostSource> earlier = std::exchange(loaded_, std::nullopt);
  const ForcePlacement styles(lmp_);
  if (ghosts == GhostSource::on_device && styles != force_styles_at_setup)
    throw Error("the force field has changed in mid-run; change it between runs");
  // Coefficients and tables outlast a load, unless the styles or the length unit have changed.
  const bool same_styles =
      earlier && styles == loaded_styles_ && (earlier == ghosts || !styles.has(ForcePlacement::Side::switched_off));
  const double old_length_unit = context_.format().length_unit;
  loaded_styles_ = styles;
  if (!same_styles) find_styles(ghosts);
  ghosts_ = ghosts;
  system_.load(view_domain(lmp_, ghosts, context_.ranks()), earlier ? KernelChoice::kept : KernelChoice::anew);
  computed_since_load_.clear();
  if (!same_styles || context_.format().length_unit != old_length_unit) {
    for (const Term& term : terms_) term.style->parameters_changed = true;
  }
  update_parameters();
  system_.rebuild(Wrap::none);
  for (ChargeSource* source : charge_sources(lmp_)) source->follow_rebuild(Haste::none);
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    if (terms_[index].part == 1) terms_[index].style->second_part_was_loaded(system_.term(index), system_.atoms());
  }
  loaded_ = ghosts;
  loaded_build_ = BuildStamp(lmp_);
  if (!same_styles) loaded_weights_ = special_weights(lmp_);
}

void Session::send_parameters(std::size_t index) {
  const Term& term = terms_[index];
  DevicePair* style = term.style;
  const std::string& name = term.slot.name;
  if (style->edit != Edit::none && !style->can_go_on()) ask_for_setup("pair " + name + " has changed");
  Potential potential = term.part == 0 ? style->potential(term.slot) : style->second_part(term.slot);
  Potential& sent = style->sent_potentials.at(term.part);
  if (style->edit != Edit::none)
    potential = potential_after(style->edit, style->loop_reads(), name, sent, potential, context_.format());
  sent = potential;
  if (loaded_ && system_.term(index).revise_potential(potential)) return;
  // The steps that have been recorded need the old numbers.
  system_.program().flush();
  const auto rules_for = [&](const PairForce::CutoffOf& cutoff_of) {
    ListRules rules = view_list_rules(lmp_, term.slot, cutoff_of, style->weighs_special_bonds(),
                                      potential->coulomb_formula() != nullptr);
    style->revise_list_rules(rules, term.slot);
    if (!options_.builds_lists) rules.host_list = [this, pair = term.slot.pair] { return view_list(lmp_, *pair); };
    return rules;
  };
  PairForce& force = style->place_term(system_, index, term.part, *potential);
  force.parameter_life = may_be_adapted(lmp_, "pair " + name) ? ParameterLife::changing : ParameterLife::fixed;
  force.set_potential(potential, rules_for);
  force.set_host(*style);
}

void Session::update_parameters() {
  // A flush from here may end in a load, which serves earlier steps.
  if (is_sending_parameters_) return;
  const Temporarily sends(is_sending_parameters_, true);
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    if (terms_[index].style->parameters_changed) send_parameters(index);
  }
  for (const Term& term : terms_) term.style->parameters_changed = false;
}

void Session::adapt(const std::function<void()>& change) {
  const Temporarily mode(is_adapting_, true);
  change();
  if (holds_resident_atoms()) guarded(lmp_, [&] { update_parameters(); });
}

bool Session::needs_rehearsal(const std::string& signature) {
  const char* setting = std::getenv("MDACCEL_REHEARSE");
  if (setting != nullptr && std::string_view(setting) == "0") return false;
  std::string text = signature + (context_.ranks().is_pooled() ? ", pooled" : "");
  for (const ForcePlacement::Style& style : force_styles_at_setup.styles())
    text += ", " + style.name + std::to_string(static_cast<int>(style.side));
  return rehearsed_.insert(text).second;
}

void Session::rehearse(const std::function<void()>& work) {
  const auto drop_terms = [&] {
    for (DeviceTerms* style : other_styles_) style->start_over();
  };
  try {
    system_.rehearse(work, [&](int programs) { report_.note_slow_compilation(programs); });
  } catch (...) {
    loaded_.reset();
    drop_terms();
    throw;
  }
  drop_terms();
}

void Session::promote_to_double(const std::string& reason) {
  report_.print("note: " + reason + ", so the rest of this run is in double precision");
  system_.program().flush();
  context_.set_precision(Precision::full);
  loaded_.reset();
}

void Session::check_edits_since_setup() const {
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp_)) {
    const auto* style = dynamic_cast<DevicePair*>(slot.pair);
    if (style != nullptr && !style->was_initialised()) ask_for_setup("the pair style has been replaced");
  }
  if (loaded_ && special_weights(lmp_) != loaded_weights_) ask_for_setup("the weights of special bonds have changed");
}

void Session::bonded_coefficients_changed() {
  // In a hybrid, the type may have gone from one sub-style to another.
  for (const TermSlot& slot : term_slots(lmp_)) {
    if (slot.style != nullptr) slot.style->load_terms_again();
  }
}

void Session::styles_changed() {
  loaded_.reset();
  context_.set_precision(precision_);
}

std::vector<ForceTerm*> Session::other_terms() {
  std::vector<ForceTerm*> terms;
  for (DeviceTerms* style : other_styles_) {
    style->latest_terms = style->current_terms();
    terms.insert(terms.end(), style->latest_terms.begin(), style->latest_terms.end());
  }
  return terms;
}

bool Session::reads_host_box() {
  if (!system_.packed().box_is_on_device) return false;
  const std::vector<ForceTerm*> terms = other_terms();
  return std::any_of(terms.begin(), terms.end(), std::mem_fn(&ForceTerm::reads_host_box));
}

void Session::finish_if_timed() {
  if (!lmp_->timer->has_sync()) return;
  system_.program().flush();
  context_.device().finish();
}

void Session::stamp(Timer::ttype section) {
  finish_if_timed();
  if (!context_.is_rehearsing()) lmp_->timer->stamp(section);
}

void Session::compute_resident(Tallies tallies, ForceUpdate update) {
  check_order(holds_resident_atoms(),
              "the atoms are loaded before a resident step, and again after a change of precision");
  context_.status().step = lmp_->update->ntimestep;
  if (tallies == Tallies::per_atom && !context_.is_rehearsing()) step_of_atom_tallies = lmp_->update->ntimestep;
  update_parameters();
  std::vector<double> factors(has_scale_factors(lmp_) ? terms_.size() : 0);
  for (std::size_t k = 0; k < factors.size(); ++k) factors[k] = scale_factor_of(lmp_, *terms_[k].slot.pair);
  system_.scale_terms(std::move(factors));
  if (!lmp_->timer->has_sync()) {
    system_.compute_forces(tallies, update, other_terms());
    return system_.return_forces();
  }
  system_.compute_forces(tallies, update);
  stamp(Timer::PAIR);
  for (DeviceTerms* style : other_styles_) {
    for (ForceTerm* term : style->current_terms()) system_.add_forces(*term, tallies);
    stamp(dynamic_cast<LAMMPS_NS::KSpace*>(style) != nullptr ? Timer::KSPACE : Timer::BOND);
  }
  system_.return_forces();
  stamp(Timer::COMM);
}

void Session::collect_pair_results(Pair& pair, int eflag, int vflag) {
  using LAMMPS_NS::VIRIAL_FDOTR;
  const bool takes_virial_from_forces = (vflag & VIRIAL_FDOTR) != 0 && pair.no_virial_fdotr_compute == 0;
  // The style zero asks for that too, but without a pair style on the host the forces there may be stale.
  if (takes_virial_from_forces && !loaded_styles_.has_pair_on(ForcePlacement::Side::host))
    vflag = (vflag & ~VIRIAL_FDOTR) | LAMMPS_NS::VIRIAL_PAIR;
  with_scale_factors_held(lmp_, host_has_ghosts_ ? ScaledAtoms::all : ScaledAtoms::none,
                          [&] { pair.compute(eflag, vflag); });
  // On the CPU that sum would have held the forces of the fixes' pre_force. A style lowers its flag once it has summed.
  if (takes_virial_from_forces && pair.fdotr_is_set() == 0 && lmp_->update->whichflag == 1 &&
      lmp_->modify->n_pre_force > 0) {
    for (int k = 0; k < 6; ++k) pair.virial[k] += moment_of_early_forces[k];
  }
}

void Session::collect_results(int eflag, int vflag, HostGhosts ghosts) {
  host_has_ghosts_ = ghosts == HostGhosts::current;
  const Temporarily mode(collecting_, true);
  const LAMMPS_NS::Force& force = *lmp_->force;
  const auto book = [&](Timer::ttype section) {
    if (loaded_styles_.has(ForcePlacement::Side::host)) lmp_->timer->stamp(section);
  };
  const auto on_account = [&](const std::string& kind, const auto& compute) {
    std::optional<HostCosts::Charge> charge;
    for (const ForcePlacement::Style& style : loaded_styles_.styles()) {
      if (style.side == ForcePlacement::Side::host && !charge && style.name.rfind(kind, 0) == 0)
        charge.emplace(report_.costs(), Payers{{kind + "_style"}});
    }
    compute();
  };
  if (force.pair != nullptr && force.pair->compute_flag != 0)
    on_account("pair", [&] { collect_pair_results(*force.pair, eflag, vflag); });
  book(Timer::PAIR);
  for_each_bonded_kind(
      lmp_, [&](auto kind, auto* style, const char*) { on_account(kind.name, [&] { style->compute(eflag, vflag); }); });
  book(Timer::BOND);
  if (force.kspace != nullptr && force.kspace->compute_flag != 0)
    on_account("kspace", [&] { force.kspace->compute(eflag, vflag); });
  book(Timer::KSPACE);
}

}  // namespace mdaccel::lammps
