#include "lib/bonded_force.h"

#include <numeric>

#include "lib/error.h"

namespace mdaccel {

void BondedForce::set_potential(const BondedPotential& potential) {
  formula_ = potential.formula.file;
  corners_ = potential.formula.corners;
  joins_ends_ = potential.joins_ends;
  context_.device().assign(parameters_, context_.format().accums(potential.parameters));
  context_.device().assign(table_, context_.format().accums(potential.table));
}

void BondedForce::set_terms(const BondedTerms& terms) {
  reaches_ghosts_ = terms.reaches_ghosts;
  const std::size_t width = 1 + corners_;
  count_ = terms.rows.size() / width;
  if (count_ * corners_ >= std::size_t{1} << 31) {
    throw Error("a bonded style's terms times their atoms must stay below 2^31; use more MPI ranks");
  }
  // See bonded_terms in kernels/bonded_loop.cl.
  std::vector<int> columns((width + corners_) * count_, -1);
  const auto for_each_share = [&, limit = receivers()](const auto& take) {
    for (std::size_t term = 0; term < count_; ++term) {
      for (int corner = 0; corner < corners_; corner += joins_ends_ ? corners_ - 1 : 1) {
        const int atom = terms.rows[term * width + 1 + corner];
        if (atom < limit) take(atom, columns[(width + corner) * count_ + term]);
      }
    }
  };
  for (std::size_t term = 0; term < count_; ++term) {
    for (std::size_t column = 0; column < width; ++column)
      columns[column * count_ + term] = terms.rows[term * width + column];
  }
  // A counting sort, which leaves each atom's end where its start is wanted: one place further on.
  std::vector<int> starts(receivers() + 2);
  for_each_share([&](int atom, int&) { ++starts[atom + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_share([&](int atom, int& slot) { slot = starts[atom + 1]++; });
  slots_ = starts.back();
  context_.device().assign(terms_, columns);
  context_.device().assign(starts_, starts);
  context_.device().reserve(shares_, slots_ * vector_bytes());
}

void BondedForce::compute(Buffer& forces, bool adds, Tallies tallies) {
  const bool per_atom = tallies == Tallies::per_atom;
  // Even with no terms it must not be null, or the atoms' tallies would not be cleared.
  if (per_atom) context_.device().reserve(tally_shares_, (slots_ + 1) * tally_bytes());
  const Record launch = context_.format().record<BondedLaunch>([&](auto& record) {
    record = {static_cast<int>(count_), atoms_.type_count(), context_.faults().step_tag()};
  });
  const auto share_bytes = static_cast<double>(slots_ * vector_bytes());
  if (count_ > 0) {
    context_.kernel(
        "bonded_terms", {"kernels/bonded_formula.h", formula_, "kernels/bonded_loop.cl"},
        {{"CORNERS", corners_}, {"SHARERS", joins_ends_ ? 2 : corners_}, {"TALLIES", tallies != Tallies::none}})(
        {count_, share_bytes + static_cast<double>(count_) * (4 + 8 * corners_) + 28.0 * atoms_.total()}, launch,
        sites_.periods(), terms_, sites_.device_index(), atoms_.positions.on_device(Access::read),
        atoms_.types.on_device(Access::read), joins_ends_ ? sites_.charges() : none_, parameters_, table_, shares_,
        per_atom ? tally_shares_ : none_, room_for_totals(tallies, count_, TOTAL_COUNT), context_.faults().flag());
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
