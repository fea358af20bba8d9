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

ExchangePlan Migration::exchange_plan(const std::vector<int>& neighbor_ranks, const std::vector<int>& leavers) const {
  ExchangePlan plan{neighbor_ranks, {}, {}, atoms_.owned() - leavers_.total()};
  for (int neighbor_rank = 0; neighbor_rank < static_cast<int>(neighbor_ranks.size()); ++neighbor_rank) {
    plan.leavers.emplace_back(leavers.begin() + leavers_.first(neighbor_rank),
                              leavers.begin() + leavers_.first(neighbor_rank + 1));
  }
  std::vector<int> holes = leavers;
  std::sort(holes.begin(), holes.end());
  auto hole = holes.begin();
  for (int atom = plan.kept; atom < atoms_.owned(); ++atom) {
    if (!std::binary_search(holes.begin(), holes.end(), atom)) plan.moves.push_back({atom, *hole++});
  }
  return plan;
}

}  // namespace mdaccel
