#include "lib/atoms/migration.h"

#include <algorithm>

#include "lib/domain/neighbor_ranks.h"

namespace mdaccel {

bool Migration::run(const Domain& domain) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const NeighborRanks around(domain);
  const int owned = atoms_.owned();
  atoms_.unsort();
  device.assign(homes_, around.homes(format));
  leavers_.clear(around.count() + 1, owned);
  const WrappingBuffers wrapping(atoms_, Wrap::into_box, domain.flowing_groups);
  context_.kernel("find_leavers", {"kernels/domain/subdomains.cl"})(
      {static_cast<std::size_t>(owned), 24.0 * owned}, owned, around.count(), domain.geometry(format),
      domain.lattice(format), domain.wrapping(format, atoms_.image_words()), homes_, wrapping.positions,
      wrapping.velocities, wrapping.groups, wrapping.image_flags, leavers_.bits(), leavers_.counts());
  leavers_.list();
  if (context_.ranks().any(leavers_.size(around.count()) > 0)) return false;

  const std::vector<int> leavers = device.read<int>(leavers_.members(), leavers_.total());
  for (Field* field : atoms_.fields) {
    if (field->migrates()) field->hand_to_host(leavers_.members(), leavers);
  }
  const ExchangePlan plan = exchange_plan(around.neighbor_ranks(), leavers);
  carry(plan);
  device.assign(moves_, plan.moves);
  atoms_.follow_host(moves_, static_cast<int>(plan.moves.size()), plan.kept);
  return true;
}

// Each hole is filled from the end, and an atom that comes to fill one leaves next if it must. LAMMPS does the same, so
// on two ranks the host's atoms keep the order that they would have there.
ExchangePlan Migration::exchange_plan(const std::vector<int>& neighbor_ranks, const std::vector<int>& leavers) const {
  ExchangePlan plan{neighbor_ranks, std::vector<std::vector<int>>(neighbor_ranks.size()), {}, atoms_.owned()};
  // Each of these is an atom and the place of its new owner among the neighbor ranks.
  std::vector<std::array<int, 2>> holes;
  for (int target = 0; target < static_cast<int>(neighbor_ranks.size()); ++target) {
    for (int k = leavers_.first(target); k < leavers_.first(target + 1); ++k) holes.push_back({leavers[k], target});
  }
  std::sort(holes.begin(), holes.end());
  for (auto first = holes.begin(), end = holes.end(); first != end;) {
    const auto [hole, target] = *first++;
    plan.leavers[target].push_back(hole);
    for (--plan.kept; first != end && end[-1][0] == plan.kept; --plan.kept) {
      --end;
      plan.leavers[(*end)[1]].push_back(plan.kept);
    }
    if (hole < plan.kept) plan.moves.push_back({plan.kept, hole});
  }
  return plan;
}

}  // namespace mdaccel
