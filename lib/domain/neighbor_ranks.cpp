#include "lib/domain/neighbor_ranks.h"

#include <algorithm>
#include <limits>

#include "kernels/domain/records.h"

namespace mdaccel {
namespace {

constexpr double far_away = std::numeric_limits<double>::infinity();
// Atoms can be a little outside their subdomains when they are loaded.
constexpr double border_margin = 1.25;

KernelParams sub_box_params(const Bounds& bounds, const NumberFormat& format) {
  const CoordScale scale(format.length_unit);
  return format.params<SubBox>([&](auto& sub_box) {
    for (int axis = 0; axis < 3; ++axis) {
      scale.store_clamped(bounds.low[axis], sub_box.low[axis]);
      scale.store_clamped(bounds.high[axis], sub_box.high[axis]);
    }
  });
}

}  // namespace

NeighborRanks::NeighborRanks(const Domain& domain) : domain_(domain) {
  for (int other = 0; other < static_cast<int>(domain.subdomains.size()); ++other) {
    if (other != domain.rank && are_close(std::min(other, domain.rank), std::max(other, domain.rank)))
      neighbor_ranks_.push_back(other);
  }
}

bool NeighborRanks::are_close(int first, int second) const {
  const Bounds& a = domain_.subdomains[first];
  const Bounds& b = domain_.subdomains[second];
  for (int axis = 0; axis < 3; ++axis) {
    const auto gap_at = [&](int shift) {
      return std::max(a.low[axis] - b.high[axis] - shift, b.low[axis] + shift - a.high[axis]);
    };
    const double gap = domain_.has_ghosts(axis) ? std::min({gap_at(-1), gap_at(0), gap_at(1)}) : gap_at(0);
    if (gap * domain_.length(axis) > domain_.shell(axis, domain_.halo_cutoff)) return false;
  }
  return true;
}

Bounds NeighborRanks::sub_box_of(int rank, double distance, BoxFaces faces) const {
  Bounds bounds = domain_.surroundings(rank, distance);
  for (int axis = 0; axis < 3; ++axis) {
    if (faces == BoxFaces::periodic && domain_.has_ghosts(axis)) continue;
    if (domain_.subdomains[rank].low[axis] <= 0) bounds.low[axis] = -far_away;
    if (domain_.subdomains[rank].high[axis] >= 1) bounds.high[axis] = far_away;
  }
  return bounds;
}

KernelParams NeighborRanks::homes(const NumberFormat& format) const {
  KernelParams all;
  for (const int neighbor_rank : neighbor_ranks_)
    append(all, sub_box_params(sub_box_of(neighbor_rank, 0, BoxFaces::open), format));
  append(all, sub_box_params(sub_box_of(domain_.rank, 0, BoxFaces::open), format));
  return all;
}

KernelParams NeighborRanks::reaches(const NumberFormat& format) const {
  KernelParams all;
  for (const int neighbor_rank : neighbor_ranks_)
    append(all, sub_box_params(sub_box_of(neighbor_rank, domain_.halo_cutoff, BoxFaces::periodic), format));
  return all;
}

KernelParams NeighborRanks::interior(const NumberFormat& format) const {
  const Bounds& subdomain = domain_.subdomains[domain_.rank];
  Bounds bounds = sub_box_of(domain_.rank, 0, BoxFaces::periodic);
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_whole = subdomain.low[axis] <= 0 && subdomain.high[axis] >= 1;
    const double margin = border_margin * domain_.shell(axis, domain_.cutoff);
    bounds.low[axis] = is_whole ? -far_away : bounds.low[axis] + margin;
    bounds.high[axis] = is_whole ? far_away : bounds.high[axis] - margin;
  }
  return sub_box_params(bounds, format);
}

}  // namespace mdaccel
