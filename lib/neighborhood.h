#pragma once

#include <vector>

#include "lib/region.h"

namespace mdaccel {

/// The ranks whose subdomains come within the halo's cutoff of this one's. Each of them sees this rank so too.
class Neighborhood {
 public:
  explicit Neighborhood(const Region& region);

  const std::vector<int>& peers() const { return peers_; }
  int count() const { return static_cast<int>(peers_.size()); }

  /// These give Blocks; see kernels/records.h. Each peer's subdomain, and then this rank's.
  Record homes(const NumberFormat& format) const;
  /// What each peer needs to know of.
  Record reaches(const NumberFormat& format) const;
  /// Where no atom has a neighbor on another rank.
  Record interior(const NumberFormat& format) const;

 private:
  bool are_close(int first, int second) const;
  /// With `is_open`, faces at the box's edge are moved out of reach.
  Bounds block_of(int rank, double distance, bool is_open) const;

  const Region& region_;
  std::vector<int> peers_;
};

}  // namespace mdaccel
