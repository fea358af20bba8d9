#include "lib/neighborhood.h"

#include <algorithm>
#include <limits>

namespace mdaccel {
namespace {

constexpr double far_away = std::numeric_limits<double>::infinity();
// Atoms can be a little outside their subdomains when they are loaded.
constexpr double border_margin = 1.25;

Record block_record(const Bounds& bounds, const NumberFormat& format) {
  const CoordScale scale(format.length_unit);
  return format.record<Block>([&](auto& block) {
    for (int axis = 0; axis < 3; ++axis) {
      scale.store_clamped(bounds.low[axis], block.low[axis]);
      scale.store_clamped(bounds.high[axis], block.high[axis]);
    }
  });
}

}  // namespace

Neighborhood::Neighborhood(const Region& region) : region_(region) {
  for (int other = 0; other < static_cast<int>(region.subdomains.size()); ++other) {
    if (other != region.rank && are_close(std::min(other, region.rank), std::max(other, region.rank)))
      peers_.push_back(other);
  }
}

bool Neighborhood::are_close(int first, int second) const {
  const Bounds& a = region_.subdomains[first];
  const Bounds& b = region_.subdomains[second];
  for (int axis = 0; axis < 3; ++axis) {
    const auto gap_at = [&](int shift) {
      return std::max(a.low[axis] - b.high[axis] - shift, b.low[axis] + shift - a.high[axis]);
    };
    const double gap = region_.has_images(axis) ? std::min({gap_at(-1), gap_at(0), gap_at(1)}) : gap_at(0);
    if (gap * region_.length(axis) > region_.shell(axis, region_.halo_cutoff)) return false;
  }
  return true;
}

Bounds Neighborhood::block_of(int rank, double distance, bool is_open) const {
  Bounds bounds = region_.surroundings(rank, distance);
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_open && region_.has_images(axis)) continue;
    if (region_.subdomains[rank].low[axis] <= 0) bounds.low[axis] = -far_away;
    if (region_.subdomains[rank].high[axis] >= 1) bounds.high[axis] = far_away;
  }
  return bounds;
}

Record Neighborhood::homes(const NumberFormat& format) const {
  Record all;
  for (const int peer : peers_) append(all, block_record(block_of(peer, 0, true), format));
  append(all, block_record(block_of(region_.rank, 0, true), format));
  return all;
}

Record Neighborhood::reaches(const NumberFormat& format) const {
  Record all;
  for (const int peer : peers_) append(all, block_record(block_of(peer, region_.halo_cutoff, false), format));
  return all;
}

Record Neighborhood::interior(const NumberFormat& format) const {
  const Bounds& share = region_.subdomains[region_.rank];
  Bounds bounds = block_of(region_.rank, 0, false);
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_whole = share.low[axis] <= 0 && share.high[axis] >= 1;
    const double margin = border_margin * region_.shell(axis, region_.cutoff);
    bounds.low[axis] = is_whole ? -far_away : bounds.low[axis] + margin;
    bounds.high[axis] = is_whole ? far_away : bounds.high[axis] - margin;
  }
  return block_record(bounds, format);
}

}  // namespace mdaccel
