#include "lib/system.h"

#include <algorithm>
#include <utility>

#include "lib/error.h"

namespace mdaccel {

System::System(Context& context, HostAtomsSource host)
    : context_(context),
      atoms_(context, std::move(host)),
      sites_(context, atoms_),
      tasks_(context, atoms_, sites_),
      bulk_(context, atoms_, tasks_),
      term_forces_(context, atoms_.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr) {}

void System::set_term_count(std::size_t count) {
  terms_.resize(count);
  for (auto& term : terms_) {
    if (!term) term = std::make_unique<PairForce>(context_, atoms_, sites_);
  }
}

void System::load(const Region& region) {
  tasks_.flush();
  context_.scale_lengths_to(region.cutoff);
  atoms_.reload();
  // Memory is dearest in a resident run, which has no use for it.
  if (!region.host_bounds) term_forces_.release();
  sites_.set_region(region);
}

bool System::rebuild(bool wraps) {
  if (!sites_.sort(wraps)) return false;
  for (const auto& term : terms_) term->rebuild();
  return true;
}

void System::compute_forces(Tallies tallies, bool adds, const VerletStage& stage) {
  Buffer& forces = atoms_.forces.on_device(adds ? Access::modify : Access::overwrite);
  if (atoms_.has_torques() && !adds)
    context_.device().fill(atoms_.torques.on_device(Access::overwrite), 0, atoms_.torques.device_bytes());
  if (sites_.halo() != nullptr && !stage.closes) {
    const std::size_t row_bytes = 3 * context_.format().accum_bytes();
    context_.device().fill(forces, 0, (atoms_.total() - atoms_.owned()) * row_bytes, atoms_.owned() * row_bytes);
  }
  VerletStage only_halts;
  only_halts.halts = stage.halts;
  only_halts.slot = stage.slot;
  for (const auto& term : terms_) {
    term->compute(forces, adds || term != terms_.front(), tallies, term == terms_.back() ? stage : only_halts);
    if (tallies == Tallies::per_atom) term->return_atom_tallies();
  }
}

void System::add_forces(ForceTerm& term, Tallies tallies) {
  term.compute(atoms_.forces.on_device(Access::modify), true, tallies);
  if (tallies == Tallies::per_atom) term.return_atom_tallies();
}

void System::compute_forces_with(const std::vector<ForceTerm*>& others, Tallies tallies, bool adds) {
  if (others.empty()) return compute_forces(tallies, adds);
  const auto compute_all_but_last = [&] {
    compute_forces(tallies, adds);
    std::for_each(others.begin(), others.end() - 1, [&](ForceTerm* term) { add_forces(*term, tallies); });
  };
  others.back()->add_after(compute_all_but_last, atoms_.forces.on_device(adds ? Access::modify : Access::overwrite),
                           tallies);
}

void System::return_forces(const std::vector<ForceTerm*>& terms) {
  if (sites_.halo() == nullptr || std::none_of(terms.begin(), terms.end(), std::mem_fn(&ForceTerm::reaches_foreign)))
    return;
  sites_.halo()->return_sums(atoms_.forces.on_device(Access::modify), {3, Halo::Order::device});
}

bool System::add_term_to(double* host_forces, ForceTerm& term, Tallies tallies) {
  term_forces_.reset(term.receivers(), 3);
  term.compute(term_forces_.device_only(0), false, tallies);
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
  const Buffer& types = atoms_.types.with_foreign();
  const Buffer& ids = atoms_.has_ids() ? atoms_.ids.with_foreign() : none;
  for (int k = 0; k < 2 && fault.sites[k] >= 0; ++k) {
    const int atom = element(atoms_.order.host_index, fault.sites[k]);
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
  const Buffer& sites = sites_.for_moving();
  const Buffer none;
  const StageBuffers motion(stage, atoms_);
  context_.kernel("verlet_step", {"kernels/verlet_step.cl"})(
      {static_cast<std::size_t>(atoms_.owned()), (stage.bytes(format) + 24) * atoms_.owned()}, atoms_.owned(),
      stage.record(format, atoms_), atoms_.forces.on_device(Access::read), motion.positions, motion.velocities,
      motion.anchors, atoms_.order.host_index, motion.groups, motion.masses, sites, motion.halts,
      stage.watch ? context_.faults().log() : none);
}

}  // namespace mdaccel
