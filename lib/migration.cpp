#include "lib/migration.h"

#include <algorithm>

#include "lib/neighborhood.h"

namespace mdaccel {

bool Migration::run(const Region& region) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const Neighborhood around(region);
  const int owned = atoms_.owned();
  atoms_.unsort();
  device.assign(homes_, around.homes(format));
  leavers_.clear(around.count() + 1, owned);
  const WrappingBuffers wrapping(atoms_, true, region.flowing_groups != 0);
  context_.kernel("find_leavers", {"kernels/subdomains.cl"})(
      {static_cast<std::size_t>(owned), 24.0 * owned}, owned, around.count(), region.geometry(format),
      region.lattice(format), region.wrapping(format, atoms_.image_words()), homes_, wrapping.positions,
      wrapping.velocities, wrapping.groups, wrapping.image_flags, leavers_.bits(), leavers_.counts());
  leavers_.list();
  if (context_.ranks().any(leavers_.size(around.count()) > 0)) return false;

  const std::vector<int> leavers = device.read<int>(leavers_.members(), leavers_.total());
  for (AtomArray* array : atoms_.travellers()) array->hand_to_host(leavers_.members(), leavers);
  const Departures plan = departures(around.peers(), leavers);
  carry(plan);
  device.assign(moves_, plan.moves);
  atoms_.follow_host(moves_, static_cast<int>(plan.moves.size()), plan.kept);
  return true;
}

Departures Migration::departures(const std::vector<int>& peers, const std::vector<int>& leavers) const {
  Departures plan{peers, {}, {}, atoms_.owned() - leavers_.total()};
  for (int peer = 0; peer < static_cast<int>(peers.size()); ++peer) {
    plan.leavers.emplace_back(leavers.begin() + leavers_.first(peer), leavers.begin() + leavers_.first(peer + 1));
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
