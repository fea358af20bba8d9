#include "lib/system/system.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

System::System(Context& context, HostAtomsSource host)
    : context_(context),
      atoms_(context, std::move(host)),
      packed_(context, atoms_),
      tasks_(context, atoms_, packed_),
      group_reductions_(context, atoms_, tasks_),
      term_forces_(context, atoms_.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr) {}

void System::set_term_count(std::size_t count) {
  terms_.resize(count);
  for (auto& term : terms_) {
    if (!term) term = std::make_unique<PairForce>(context_, atoms_, packed_);
  }
}

void System::load(const Domain& domain) {
  tasks_.flush();
  context_.scale_lengths_to(domain.cutoff);
  atoms_.reload();
  // Memory is dearest in a resident run, which has no use for it.
  if (!domain.host_bounds) term_forces_.release();
  packed_.set_domain(domain);
}

bool System::rebuild(Wrap wrap) {
  if (!packed_.sort(wrap)) return false;
  for (const auto& term : terms_) term->rebuild();
  return true;
}

void System::compute_forces(Tallies tallies, ForceUpdate update, const VerletStage& stage) {
  Buffer& forces = atoms_.forces.on_device(update == ForceUpdate::add ? Access::modify : Access::overwrite);
  if (terms_.empty() && update == ForceUpdate::overwrite)
    context_.device().fill(forces, 0, atoms_.forces.device_bytes());
  if (atoms_.has_torques() && update == ForceUpdate::overwrite)
    context_.device().fill(atoms_.torques.on_device(Access::overwrite), 0, atoms_.torques.device_bytes());
  if (packed_.halo() != nullptr && !stage.final_integrate) {
    const std::size_t row_bytes = 3 * context_.format().accum_bytes();
    context_.device().fill(forces, 0, (atoms_.total() - atoms_.owned()) * row_bytes, atoms_.owned() * row_bytes);
  }
  VerletStage only_flags;
  only_flags.rebuild_flags = stage.rebuild_flags;
  only_flags.step_in_batch = stage.step_in_batch;
  for (const auto& term : terms_) {
    term->compute(forces, term == terms_.front() ? update : ForceUpdate::add, tallies,
                  term == terms_.back() ? stage : only_flags);
    if (tallies == Tallies::per_atom) term->return_atom_tallies();
  }
}

void System::add_forces(ForceTerm& term, Tallies tallies) {
  term.compute(atoms_.forces.on_device(Access::modify), ForceUpdate::add, tallies);
  if (tallies == Tallies::per_atom) term.return_atom_tallies();
}

void System::compute_forces_with(const std::vector<ForceTerm*>& others, Tallies tallies, ForceUpdate update) {
  if (others.empty()) return compute_forces(tallies, update);
  const auto compute_all_but_last = [&] {
    compute_forces(tallies, update);
    std::for_each(others.begin(), others.end() - 1, [&](ForceTerm* term) { add_forces(*term, tallies); });
  };
  others.back()->add_after(compute_all_but_last,
                           atoms_.forces.on_device(update == ForceUpdate::add ? Access::modify : Access::overwrite),
                           tallies);
}

void System::return_forces(const std::vector<ForceTerm*>& terms) {
  if (packed_.halo() == nullptr || std::none_of(terms.begin(), terms.end(), std::mem_fn(&ForceTerm::reaches_remote)))
    return;
  packed_.halo()->return_sums(atoms_.forces.on_device(Access::modify), {3, Halo::Order::device});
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
  if (context_.faults().may_be_raised()) tasks_.flush();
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
  return fault;
}

void System::check_faults() {
  if (const std::optional<Fault> fault = take_fault()) throw SharedError(fault->message());
}

void System::integrate(const VerletStage& stage) {
  const NumberFormat& format = context_.format();
  const Buffer& postypes = packed_.for_moving();
  const Buffer none;
  const StageBuffers motion(stage, atoms_);
  context_.kernel("verlet_step", {"kernels/step/verlet_step.cl"})(
      {static_cast<std::size_t>(atoms_.owned()), (stage.bytes(format) + 24) * atoms_.owned()}, atoms_.owned(),
      stage.params(format, atoms_), atoms_.forces.on_device(Access::read), motion.positions, motion.velocities,
      motion.xhold, atoms_.order.host_index, motion.groups, motion.masses, postypes, motion.rebuild_flags,
      stage.watch ? context_.faults().log() : none);
}

}  // namespace mdaccel
