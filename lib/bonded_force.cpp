#include "lib/bonded_force.h"

#include <limits>
#include <utility>

#include "lib/error.h"

namespace mdaccel {

void BondedForce::set_potential(const BondedPotential& potential) {
  formula_ = potential.formula.file;
  corners_ = potential.formula.corners;
  joins_ends_ = potential.joins_ends;
  context_.device().assign(parameters_, context_.format().accums(potential.parameters));
  context_.device().assign(table_, context_.format().accums(potential.table));
}

void BondedForce::check_size(std::size_t terms) const {
  if (terms * corners_ >= std::size_t{1} << 31) {
    throw Error("a bonded style's terms times their atoms must stay below 2^31; use more MPI ranks");
  }
}

void BondedForce::set_terms(const BondedTerms& terms) {
  reaches_ghosts_ = terms.reaches_ghosts;
  const std::size_t count = terms.rows.size() / (corners_ + 2);
  check_size(count);
  Buffer rows;
  context_.device().assign(rows, terms.rows);
  assign_slots(rows, count);
}

std::vector<int> BondedForce::follow_atoms(const std::vector<int>& added, bool keeps_others) {
  reaches_ghosts_ = true;
  check_size((keeps_others ? count_ : 0) + added.size() / (corners_ + 2));
  held_.update({corners_ + 2, corners_ + 1, 1, corners_}, added, keeps_others);
  assign_slots(held_.linked(), held_.linked_count());
  return held_.missing();
}

void BondedForce::assign_slots(const Buffer& rows, std::size_t terms) {
  geryon::Device& device = context_.device();
  count_ = terms;
  sorts_at_choice_.reset();
  slots_ = count_ * (joins_ends_ ? 2 : corners_);
  device.reserve(terms_, (1 + 2 * corners_) * count_ * sizeof(int));
  device.reserve(shares_, slots_ * vector_bytes());
  device.reserve(counts_, (receivers() + 1) * sizeof(int));
  device.fill(counts_, 0, (receivers() + 1) * sizeof(int));
  const auto launch = [&](const char* name, const auto&... arguments) {
    context_.integer_kernel(name, "kernels/share_slots.cl")(
        {count_}, static_cast<int>(count_), corners_, joins_ends_ ? corners_ - 1 : 1, receivers(), rows, arguments...);
  };
  // The shares are idle until the next compute, and lend their room.
  const Buffer& placements = shares_;
  launch("bin_shares", counts_, none_, none_);
  prefix_sum_(receivers() + 1, counts_, starts_);
  launch("bin_shares", counts_, starts_, placements);
  launch("order_shares", starts_, placements, terms_);
}

void BondedForce::choose_images() {
  if (std::exchange(sorts_at_choice_, sites_.sorts()) == sites_.sorts()) return;
  const NumberFormat& format = context_.format();
  Region ghosts = sites_.region_at_sort();
  ghosts.cutoff = ghosts.halo_cutoff;
  double short_length = ghosts.host_bounds ? std::numeric_limits<double>::infinity() : ghosts.cutoff;
  for (int axis = 0; axis < 3; ++axis) {
    const double height = ghosts.length(axis) * ghosts.cutoff / ghosts.shell(axis, ghosts.cutoff);
    if (ghosts.has_images(axis)) short_length = std::min(short_length, height / 2);
  }
  const Record choice = format.record<ImageChoice>([&](auto& record) {
    record.short_length_squared = short_length * short_length;
    record.terms = static_cast<int>(count_);
    record.corners = corners_;
    record.owned = atoms_.owned();
  });
  context_.device().reserve(places_, (2 * corners_ - 1) * count_ * sizeof(int));
  context_.kernel("choose_images", {"kernels/bonded_images.cl"})(
      {count_, static_cast<double>(count_) * 12 * corners_ + 28.0 * atoms_.total()}, choice, ghosts.periods(format),
      ghosts.geometry(format), terms_, sites_.device_index(), atoms_.anchors.on_device(Access::read), places_);
}

void BondedForce::compute(Buffer& forces, bool adds, Tallies tallies) {
  // A rank without terms takes part in the exchanges too.
  const Buffer& positions = sites_.positions();
  const Buffer& types = atoms_.types.with_foreign();
  const Buffer& ids = atoms_.ids.with_foreign();
  const Buffer& charges = joins_ends_ ? sites_.charges() : none_;
  const bool per_atom = tallies == Tallies::per_atom;
  // Even with no terms it must not be null, or the atoms' tallies would not be cleared.
  if (per_atom) context_.device().reserve(tally_shares_, (slots_ + 1) * tally_bytes());
  const Record launch = context_.format().record<BondedLaunch>([&](auto& record) {
    record = {static_cast<int>(count_), atoms_.type_count(), context_.faults().step_tag()};
  });
  const auto share_bytes = static_cast<double>(slots_ * vector_bytes());
  if (count_ > 0) {
    choose_images();
    context_.kernel(
        "bonded_terms", {"kernels/bonded_formula.h", formula_, "kernels/bonded_loop.cl"},
        {{"CORNERS", corners_}, {"SHARERS", joins_ends_ ? 2 : corners_}, {"TALLIES", tallies != Tallies::none}})(
        {count_, share_bytes + static_cast<double>(count_) * 12 * corners_ + 28.0 * atoms_.total()}, launch,
        sites_.lattice(), terms_, places_, atoms_.order.host_index, positions, types, ids, charges, parameters_, table_,
        shares_, per_atom ? tally_shares_ : none_, room_for_totals(tallies, count_, TOTAL_COUNT),
        context_.faults().log());
  } else {
    room_for_totals(tallies, 0, TOTAL_COUNT);
    if (adds && !per_atom) return;
  }
  context_.kernel("collect_shares", {"kernels/shares.cl"})(
      {static_cast<std::size_t>(receivers()), share_bytes + 56.0 * receivers()}, receivers(), int{adds},
      atoms_.order.host_index, starts_, shares_, per_atom ? tally_shares_ : none_, forces,
      room_for_atom_tallies(tallies));
}

}  // namespace mdaccel
