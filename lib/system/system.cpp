#include "lib/system/system.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/forces/bonded/bonded_force.h"
#include "lib/forces/pair/embedded_atom_force.h"
#include "lib/forces/pair/three_body_pair_force.h"
#include "lib/ops/generated_calls.h"
#include "lib/ops/motion.h"

namespace mdaccel {

class System::ForceStage : public Stage {
 public:
  ForceStage(System& system, Tallies tallies, ForceUpdate update, std::vector<ForceTerm*> others, bool can_integrate)
      : system_(system), tallies_(tallies), update_(update), others_(std::move(others)), can_integrate_(can_integrate) {
    for (const auto& term : system.terms_) settings_.push_back({term->take_noise(), term->present_parameters()});
  }

  /// Has the last pair kernel carry out the next half of velocity Verlet, and returns whether it can.
  bool take_over(const Integration& integration, Half half, BlockSums* kinetic_sums) {
    if (!can_integrate_ || verlet_.initial_integrate || verlet_.final_integrate != (half == Half::initial))
      return false;
    if (half == Half::initial && !(verlet_.integration == integration)) return false;
    verlet_.integration = integration;
    verlet_.kinetic_sums = kinetic_sums;
    (half == Half::initial ? verlet_.initial_integrate : verlet_.final_integrate) = true;
    return true;
  }

  bool enqueue(const Ending& ending) override {
    const bool ends = verlet_.initial_integrate && system_.atoms_.owned() > 0;
    verlet_.ending = ends ? ending : Ending();
    for (std::size_t k = 0; k < settings_.size(); ++k) {
      system_.term(k).restore_noise(settings_[k].noise);
      system_.term(k).restore_parameters(settings_[k].parameters);
    }
    std::vector<BondedForce*> bonded;
    auto rest = others_.begin();
    for (; tallies_ != Tallies::per_atom && rest != others_.end() && dynamic_cast<BondedForce*>(*rest) != nullptr;
         ++rest)
      bonded.push_back(static_cast<BondedForce*>(*rest));
    const bool overlaps = rest != others_.end();
    const auto launch_first_terms = [&] {
      const auto launch_pairs = [&] { system_.launch_pair_terms(tallies_, update_, verlet_, factors_); };
      bonded.empty() ? launch_pairs() : BondedForce::add_together(launch_pairs, bonded, tallies_);
      std::for_each(rest, others_.end() - (overlaps ? 1 : 0),
                    [&](ForceTerm* term) { system_.launch_term(*term, tallies_); });
    };
    overlaps
        ? others_.back()->add_after(launch_first_terms, system_.atoms_.forces.on_device(access_for(update_)), tallies_)
        : launch_first_terms();
    if (overlaps && tallies_ == Tallies::per_atom) others_.back()->return_atom_tallies();
    return ends;
  }

 private:
  System& system_;
  Tallies tallies_;
  ForceUpdate update_;
  std::vector<ForceTerm*> others_;
  bool can_integrate_;
  VerletStage verlet_;
  /// Holds what may change in a pair term from step to step.
  struct TermSettings {
    Noise noise;
    PairForce::SharedTable parameters;
  };
  std::vector<TermSettings> settings_;
  std::vector<double> factors_ = system_.factors_;
};

System::System(Context& context, HostAtomsSource host)
    : context_(context),
      atoms_(context, std::move(host)),
      packed_(context, atoms_),
      program_(context, atoms_, packed_),
      group_reductions_(context, atoms_, program_),
      term_forces_(context, atoms_.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr) {}

void System::set_term_count(std::size_t count) {
  terms_.resize(count);
  scaled_terms_.resize(count);
  for (auto& term : terms_) {
    if (!term) term = std::make_unique<PairForce>(context_, atoms_, packed_);
  }
}

PairForce& System::place_term_for(std::size_t index, const PairPotential& potential) {
  if (potential.embedding_formula() != nullptr) return place_term<EmbeddedAtomForce>(index);
  if (potential.three_body() != nullptr) return place_term<ThreeBodyPairForce>(index);
  return place_term<PairForce>(index);
}

ScaledTerm& System::scaled_term(std::size_t index) {
  std::unique_ptr<ScaledTerm>& place = scaled_terms_.at(index);
  if (!place || !place->wraps(term(index)))
    place = std::make_unique<ScaledTerm>(context_, atoms_, packed_, term(index));
  return *place;
}

void System::load(const Domain& domain, KernelChoice choice) {
  program_.flush();
  context_.scale_lengths_to(domain.cutoff);
  atoms_.reload(choice);
  // Memory is dearest in a resident run, which has no use for it.
  if (!domain.host_bounds) term_forces_.release();
  packed_.set_domain(domain);
}

// In a hybrid, the small atoms may have a list of their own.
double System::usual_cutoff() {
  bool has_large_atoms = false;
  double shortest = packed_.domain().cutoff;
  for (const auto& term : terms_) {
    const std::optional<double> small = term->list().small_cutoff();
    has_large_atoms = has_large_atoms || small.has_value();
    if (const double cutoff = small.value_or(term->list().longest_cutoff()); cutoff > 0)
      shortest = std::min(shortest, cutoff);
  }
  return has_large_atoms ? shortest : 0;
}

bool System::rebuild(Wrap wrap, Haste haste) {
  bool is_sorted = false;
  packed_.refine_bins_for(usual_cutoff());
  const auto work = [&] {
    for (const auto& term : terms_) term->prepare_sort(haste);
    is_sorted = packed_.sort(wrap, haste);
    for (std::size_t k = 0; k < terms_.size() && is_sorted; ++k) terms_[k]->rebuild(haste);
  };
  haste == Haste::none ? work() : context_.device().as_graph(work);
  return is_sorted;
}

void System::return_to_host() {
  for (const auto& term : terms_) term->return_to_host();
}

void System::zero_remote_rows(Buffer& forces) {
  const std::size_t row_bytes = 3 * context_.format().accum_bytes();
  context_.device().fill(forces, 0, (atoms_.total() - atoms_.owned()) * row_bytes, atoms_.owned() * row_bytes);
}

void System::launch_pair_terms(Tallies tallies, ForceUpdate update, const VerletStage& stage,
                               const std::vector<double>& factors) {
  Buffer& forces = atoms_.forces.on_device(access_for(update));
  const bool first_sets_torques = !terms_.empty() && factors.empty() && terms_.front()->sets_torques();
  if (atoms_.has_torques() && update == ForceUpdate::overwrite && !first_sets_torques)
    context_.device().fill(atoms_.torques.on_device(Access::overwrite), 0, atoms_.torques.device_bytes());
  const std::size_t row_bytes = 3 * context_.format().accum_bytes();
  if (packed_.halo() != nullptr && !stage.final_integrate) zero_remote_rows(forces);
  if (terms_.empty() && update == ForceUpdate::overwrite) context_.device().fill(forces, 0, atoms_.owned() * row_bytes);
  for (std::size_t k = 0; k < factors.size(); ++k) {
    scaled_term(k).factor = factors[k];
    scaled_term(k).compute(forces, k == 0 ? update : ForceUpdate::add, tallies);
  }
  if (!factors.empty()) return;
  for (const auto& term : terms_) {
    term->compute(forces, term == terms_.front() ? update : ForceUpdate::add, tallies,
                  term == terms_.back() ? stage : VerletStage());
    if (tallies == Tallies::per_atom) term->return_atom_tallies();
  }
}

void System::launch_term(ForceTerm& term, Tallies tallies) {
  term.compute(atoms_.forces.on_device(Access::modify), ForceUpdate::add, tallies);
  if (tallies == Tallies::per_atom) term.return_atom_tallies();
}

void System::note_term(ForceTerm& term, Tallies tallies, Totals totals) {
  has_remote_forces_ = has_remote_forces_ || term.reaches_remote();
  if (tallies == Tallies::none) return;
  std::vector<BlockSums*>& sums = totals == Totals::counted ? tallied_sums_ : sums_apart_;
  const std::size_t known = sums.size();
  term.list_sums(sums);
  for (std::size_t k = known; k < sums.size(); ++k) sums[k]->expect_launch();
}

void System::forget_sums() {
  tallied_sums_.clear();
  sums_apart_.clear();
  task_virials_.clear();
}

void System::compute_forces(Tallies tallies, ForceUpdate update, const std::vector<ForceTerm*>& others) {
  forget_sums();
  has_remote_forces_ = false;
  check_order(factors_.empty() || factors_.size() == terms_.size(), "the pair terms are scaled after they are counted");
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    note_term(counted_term(k), tallies);
    if (!factors_.empty()) note_term(term(k), tallies, Totals::apart);
  }
  for (ForceTerm* term : others) note_term(*term, tallies);
  atoms_.forces.claim(access_for(update));
  if (atoms_.has_torques()) atoms_.torques.claim(access_for(update));
  const bool can_integrate =
      !terms_.empty() && terms_.back()->can_integrate() && factors_.empty() && others.empty() && !has_remote_forces_;
  program_.add(std::make_unique<ForceStage>(*this, tallies, update, others, can_integrate));
}

void System::add_forces(ForceTerm& term, Tallies tallies, Totals totals) {
  note_term(term, tallies, totals);
  atoms_.forces.claim(Access::modify);
  program_.add(std::make_unique<PlainStage>([this, &term, tallies] { launch_term(term, tallies); }));
}

void System::clear_remote_forces() {
  if (packed_.halo() == nullptr) return;
  program_.add(std::make_unique<PlainStage>([this] { zero_remote_rows(atoms_.forces.on_device(Access::modify)); }));
}

void System::return_forces() {
  if (packed_.halo() == nullptr || !has_remote_forces_) return;
  program_.add(std::make_unique<PlainStage>([this] {
    packed_.halo()->return_sums(atoms_.forces.on_device(Access::modify), {3, Halo::Order::device});
  }));
}

// Even without forces an operation needs its zeros.
std::vector<SumInput> System::virial_inputs(int target) const {
  std::vector<SumInput> inputs;
  inputs.reserve(tallied_sums_.size() + task_virials_.size() + 1);
  for (BlockSums* sums : tallied_sums_) inputs.push_back({sums, 1, 6, target});
  for (const ReductionResult& virial : task_virials_) inputs.push_back(virial.as_input(target));
  if (tallied_sums_.empty()) inputs.push_back({nullptr, 1, 6, target});
  return inputs;
}

std::vector<SumInput> System::energy_inputs(int target) const {
  std::vector<SumInput> inputs;
  for (BlockSums* sums : tallied_sums_) {
    inputs.push_back({sums, 0, 1, target});
    if (sums->columns() > TALLY_COUNT) inputs.push_back({sums, TALLY_COUNT, 1, target});
  }
  if (inputs.empty()) inputs.push_back({nullptr, 0, 1, target});
  return inputs;
}

void System::fetch_sums(const std::vector<BlockSums*>& more) {
  std::vector<BlockSums*> wanted = tallied_sums_;
  wanted.insert(wanted.end(), sums_apart_.begin(), sums_apart_.end());
  for (const ReductionResult& virial : task_virials_) place_in(wanted, virial.launch());
  for (BlockSums* sums : more) place_in(wanted, sums);
  wanted.erase(std::remove_if(wanted.begin(), wanted.end(), [](const BlockSums* sums) { return !sums->is_unread(); }),
               wanted.end());
  program_.fetch(wanted);
}

bool System::can_overflow() const {
  return std::any_of(terms_.begin(), terms_.end(), std::mem_fn(&PairForce::can_overflow));
}

bool System::has_dissipative_term() const {
  return std::any_of(terms_.begin(), terms_.end(), std::mem_fn(&PairForce::is_dissipative));
}

bool System::integrate_in_pair_loop(const Integration& integration, Half half, BlockSums* kinetic_sums) {
  auto* forces = program_.last_stage<ForceStage>();
  if (forces == nullptr || !forces->take_over(integration, half, kinetic_sums)) return false;
  atoms_.velocities.claim(Access::modify);
  if (half == Half::initial) atoms_.positions.claim(Access::modify);
  return true;
}

void System::integrate(const Integration& integration, Half half) {
  if (integrate_in_pair_loop(integration, half, nullptr)) return;
  run(integration.group_bits, [&](Task& task) {
    ops::kick(task, integration.half_kick);
    if (half == Half::initial) ops::drift(task, integration.timestep);
  });
}

void System::rehearse(const std::function<void()>& work, const std::function<void(int)>& when_slow) {
  const auto drop_results = [&] {
    forget_sums();
    packed_.box_is_on_device = false;
    atoms_.forget();
  };
  program_.flush();
  try {
    context_.device().rehearse([&] { program_.rehearse(work); }, when_slow);
  } catch (...) {
    drop_results();
    throw;
  }
  drop_results();
}

void System::rehearse_term(ForceTerm& term, Tallies tallies) {
  term_forces_.reset(term.receivers(), 3);
  term.compute(term_forces_.device_only(0), ForceUpdate::overwrite, tallies);
  if (tallies != Tallies::none) term.totals();
}

bool System::add_term_to(double* host_forces, ForceTerm& term, Tallies tallies) {
  term_forces_.reset(term.receivers(), 3);
  term.compute(term_forces_.device_only(0), ForceUpdate::overwrite, tallies);
  if (std::optional<Fault> fault = context_.faults().take()) {
    if (fault->is_overflow() && context_.format().precision != Precision::full) return false;
    name_atoms(*fault);
    throw Error(fault->message());
  }
  term_forces_.add_to(host_forces);
  return true;
}

void System::name_atoms(Fault& fault) {
  geryon::Device& device = context_.device();
  const auto element = [&](const Buffer& values, int index) {
    int value = 0;
    device.download(&value, values, sizeof(int), index * sizeof(int));
    return value;
  };
  const Buffer none;
  const Buffer& types = atoms_.types.with_remote();
  const Buffer& ids = atoms_.has_ids() ? atoms_.ids.with_remote() : none;
  for (int k = 0; k < 2 && fault.atoms[k] >= 0; ++k) {
    const int atom = element(atoms_.order.host_index, fault.atoms[k]);
    fault.types[k] = element(types, atom);
    if (atoms_.has_ids()) fault.ids[k] = element(ids, atom);
  }
}

std::optional<Fault> System::take_fault() {
  program_.flush();
  Communicator& ranks = context_.ranks();
  const std::optional<Fault> own = context_.faults().take();
  if (!ranks.any(own.has_value())) return std::nullopt;
  Fault fault = own.value_or(Fault{});
  name_atoms(fault);

  // The ranks agree on the earliest step, its highest kind, and the lowest rank that has that.
  bool is_candidate = own.has_value();
  for (const double merit : {-static_cast<double>(fault.step), 1.0 * fault.kind, -1.0 * ranks.rank()}) {
    const double best = ranks.largest_of(is_candidate ? merit : std::numeric_limits<double>::lowest());
    is_candidate = is_candidate && merit == best;
  }
  const auto share = [&](auto& value) {
    value = static_cast<std::decay_t<decltype(value)>>(ranks.sum_of(is_candidate ? static_cast<double>(value) : 0));
  };
  share(fault.step);
  share(fault.distance);
  for (int* value : {&fault.kind, &fault.ids[0], &fault.ids[1], &fault.types[0], &fault.types[1]}) share(*value);
  if (fault.kind == FAULT_IN_FORMULA) fault.cause = context_.faults().message_at(static_cast<int>(fault.distance));
  return fault;
}

void System::check_faults() {
  if (const std::optional<Fault> fault = take_fault()) fail(*fault);
}

void System::fail(const Fault& fault) {
  step_of_failure_ = fault.step;
  throw SharedError(fault.message());
}

}  // namespace mdaccel
