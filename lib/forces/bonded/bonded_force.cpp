#include "lib/forces/bonded/bonded_force.h"

#include <limits>
#include <utility>

#include "kernels/forces/bonded/records.h"
#include "lib/core/error.h"

namespace mdaccel {

void BondedForce::set_potential(const BondedPotential& potential) {
  formula_ = potential.formula.file;
  num_atoms_ = potential.formula.num_atoms;
  joins_ends_ = potential.joins_ends;
  reads_charges_ = potential.reads_charges;
  context_.device().assign(parameters_, context_.format().accums(potential.parameters));
  context_.device().assign(table_, context_.format().accums(potential.table));
}

void BondedForce::check_size(std::size_t terms) const {
  if (terms * num_atoms_ >= std::size_t{1} << 31) {
    throw Error("a bonded style's terms times their atoms must stay below 2^31; use more MPI ranks");
  }
}

void BondedForce::set_terms(const BondedTerms& terms) {
  check_order(formula_ != nullptr, "a bonded potential is set before its terms");
  reaches_ghosts_ = terms.reaches_ghosts;
  const std::size_t count = terms.rows.size() / (num_atoms_ + 2);
  check_size(count);
  Buffer rows;
  context_.device().assign(rows, terms.rows);
  assign_slots(rows, count);
}

std::vector<int> BondedForce::set_local_terms(const std::vector<int>& rows) {
  check_order(formula_ != nullptr, "a bonded potential is set before its terms");
  reaches_ghosts_ = true;
  check_size(rows.size() / (num_atoms_ + 2));
  local_.load({num_atoms_ + 2, num_atoms_ + 1, 1, num_atoms_}, rows);
  return take_local_terms();
}

std::vector<int> BondedForce::follow_migration() {
  local_.follow_migration();
  return take_local_terms();
}

std::vector<int> BondedForce::take_local_terms() {
  check_size(local_.linked_count());
  assign_slots(local_.linked(), local_.linked_count());
  return local_.missing();
}

void BondedForce::assign_slots(const Buffer& rows, std::size_t terms) {
  geryon::Device& device = context_.device();
  count_ = terms;
  generation_of_terms_ = atoms_.generation();
  sorts_at_choice_.reset();
  slots_ = count_ * (joins_ends_ ? 2 : num_atoms_);
  device.reserve(terms_, (1 + 2 * num_atoms_) * count_ * sizeof(int));
  device.reserve(partial_forces_, slots_ * partial_force_bytes());
  device.reserve(counts_, (receivers() + 1) * sizeof(int));
  device.fill(counts_, 0, (receivers() + 1) * sizeof(int));
  const auto launch = [&](const char* name, const auto&... arguments) {
    context_.integer_kernel(name, "kernels/forces/bonded/slots.cl")({count_}, static_cast<int>(count_), num_atoms_,
                                                                    joins_ends_ ? num_atoms_ - 1 : 1, receivers(), rows,
                                                                    arguments...);
  };
  // The partial forces are idle until the next compute, and lend their room.
  const Buffer& placements = partial_forces_;
  launch("bin_slots", counts_, none_, none_);
  prefix_sum_(receivers() + 1, counts_, starts_);
  launch("bin_slots", counts_, starts_, placements);
  launch("order_slots", starts_, placements, terms_);
}

void BondedForce::choose_images() {
  if (std::exchange(sorts_at_choice_, packed_.sorts()) == packed_.sorts()) return;
  const NumberFormat& format = context_.format();
  Domain ghosts = packed_.domain_at_sort();
  ghosts.cutoff = ghosts.halo_cutoff;
  double short_length = ghosts.host_bounds ? std::numeric_limits<double>::infinity() : ghosts.cutoff;
  for (int axis = 0; axis < 3; ++axis) {
    const double height = ghosts.length(axis) * ghosts.cutoff / ghosts.shell(axis, ghosts.cutoff);
    if (ghosts.has_ghosts(axis)) short_length = std::min(short_length, height / 2);
  }
  const KernelParams choice = format.params<ImageChoice>([&](auto& params) {
    params.short_length_squared = short_length * short_length;
    params.terms = static_cast<int>(count_);
    params.num_atoms = num_atoms_;
    params.owned = atoms_.owned();
  });
  context_.device().reserve(places_, (2 * num_atoms_ - 1) * count_ * sizeof(int));
  context_.kernel("choose_images", {"kernels/forces/bonded/bonded_images.cl"})(
      {count_, static_cast<double>(count_) * 12 * num_atoms_ + 28.0 * atoms_.total()}, choice, ghosts.periods(format),
      ghosts.geometry(format), terms_, packed_.device_index(), atoms_.xhold.on_device(Access::read), places_);
}

BondedForce::Inputs BondedForce::inputs() {
  return {packed_.positions(), atoms_.types.with_remote(), atoms_.ids.with_remote(),
          reads_charges_ ? packed_.charges() : none_};
}

bool BondedForce::compute_partial_forces(Tallies tallies) {
  check_order(generation_of_terms_ == atoms_.generation(), "bonded terms are set again after each load of the atoms");
  const auto [positions, types, ids, charges] = inputs();
  const bool per_atom = tallies == Tallies::per_atom;
  // Even with no terms it must not be null, or the atoms' tallies would not be cleared.
  if (per_atom) context_.device().reserve(partial_tallies_, (slots_ + 1) * tally_bytes());
  const bool has_centroids = per_atom && tallies_centroids;
  if (has_centroids) context_.device().reserve(partial_centroids_, slots_ * centroid_bytes());
  const KernelParams launch = context_.format().params<BondedLaunch>([&](auto& params) {
    params = {static_cast<int>(count_), atoms_.type_count(), context_.status().slot()};
  });
  const auto partial_bytes = static_cast<double>(slots_ * partial_force_bytes());
  if (count_ > 0 || (may_gain_terms && context_.is_rehearsing())) {
    choose_images();
    context_.kernel("bonded_terms",
                    {"kernels/forces/bonded/bonded_formula.h", formula_, "kernels/forces/bonded/bonded_loop.cl"},
                    {{"NUM_ATOMS", num_atoms_},
                     {"NUM_RECEIVERS", joins_ends_ ? 2 : num_atoms_},
                     {"TALLIES", tallies != Tallies::none}})(
        {count_, partial_bytes + static_cast<double>(count_) * 12 * num_atoms_ + 28.0 * atoms_.total()}, launch, terms_,
        places_, atoms_.order.host_index, positions, types, ids, charges, parameters_, table_, partial_forces_,
        per_atom ? partial_tallies_ : none_, has_centroids ? partial_centroids_ : none_,
        room_for_totals(tallies, count_, TOTAL_COUNT), context_.status().for_writing());
    return true;
  }
  room_for_totals(tallies, 0, TOTAL_COUNT);
  return false;
}

void BondedForce::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  if (compute_partial_forces(tallies) || update != ForceUpdate::add || tallies == Tallies::per_atom)
    collect(forces, update, tallies);
}

void BondedForce::add_together(const Work& earlier, const std::vector<BondedForce*>& terms, Tallies tallies) {
  check_order(tallies != Tallies::per_atom, "each bonded potential collects its own per-atom tallies");
  BondedForce& first = *terms.front();
  std::vector<BondedForce*> computed;
  const auto evaluate = [&] {
    for (BondedForce* term : terms) {
      if (term->compute_partial_forces(tallies)) computed.push_back(term);
    }
  };
  // A branch costs more than one launch, and the exchanges of several ranks must keep their order.
  if (terms.size() > 1 && first.packed_.halo() == nullptr) {
    // Whichever side asked for a stale array first would renew it, unseen by the other.
    first.packed_.device_index();
    for (BondedForce* term : terms) term->inputs();
    first.context_.device().side_by_side(earlier, evaluate);
  } else {
    earlier();
    evaluate();
  }

  Buffer& forces = first.atoms_.forces.on_device(Access::modify);
  std::vector<BondedForce*> waiting;
  for (BondedForce* term : computed) {
    if (!waiting.empty() && (waiting.size() == most_collected_together || term->receivers() != waiting[0]->receivers()))
      collect_together(std::exchange(waiting, {}), forces);
    waiting.push_back(term);
  }
  if (!waiting.empty()) collect_together(waiting, forces);
}

void BondedForce::collect_together(const std::vector<BondedForce*>& terms, Buffer& forces) {
  BondedForce& first = *terms.front();
  if (terms.size() == 1) return first.collect(forces, ForceUpdate::add, Tallies::none);
  const auto starts = [&](std::size_t k) -> const Buffer& {
    return k < terms.size() ? terms[k]->starts_ : first.none_;
  };
  const auto parts = [&](std::size_t k) -> const Buffer& {
    return k < terms.size() ? terms[k]->partial_forces_ : first.none_;
  };
  double bytes = 52.0 * first.receivers();
  for (const BondedForce* term : terms)
    bytes += static_cast<double>(term->slots_ * term->partial_force_bytes()) + 4.0 * term->receivers();
  StatusMirror& status = first.context_.status();
  // Without a bound on its registers, the compiler would load an atom's slots one by one.
  first.context_.kernel("collect_several_forces", {"kernels/forces/bonded/partial_forces.cl"},
                        {{"RESIDENT_THREADS", 1024}})(
      {static_cast<std::size_t>(first.receivers()), bytes}, first.receivers(), first.atoms_.order.host_index, forces,
      status.for_reading(), status.slot(), starts(0), starts(1), starts(2), starts(3), starts(4), starts(5), parts(0),
      parts(1), parts(2), parts(3), parts(4), parts(5));
}

void BondedForce::collect(Buffer& forces, ForceUpdate update, Tallies tallies) {
  const bool per_atom = tallies == Tallies::per_atom;
  const auto partial_bytes = static_cast<double>(slots_ * partial_force_bytes());
  context_.kernel("collect_partial_forces", {"kernels/forces/bonded/partial_forces.cl"})(
      {static_cast<std::size_t>(receivers()), partial_bytes + 56.0 * receivers()}, receivers(),
      int{update == ForceUpdate::add}, atoms_.order.host_index, starts_, partial_forces_,
      per_atom ? partial_tallies_ : none_, forces, room_for_atom_tallies(tallies), context_.status().for_reading(),
      context_.status().slot());
  if (!per_atom || !tallies_centroids) return;
  context_.kernel("collect_partial_centroids", {"kernels/forces/bonded/partial_forces.cl"})(
      {static_cast<std::size_t>(receivers())}, receivers(), starts_, partial_centroids_,
      room_for_centroid_virials(tallies));
}

}  // namespace mdaccel
