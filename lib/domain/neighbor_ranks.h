#pragma once

#include <vector>

#include "lib/domain/domain.h"

namespace mdaccel {

/// The ranks whose subdomains come within the halo's cutoff of this one's. Each of them sees this rank so too.
class NeighborRanks {
 public:
  explicit NeighborRanks(const Domain& domain);

  const std::vector<int>& neighbor_ranks() const { return neighbor_ranks_; }
  int count() const { return static_cast<int>(neighbor_ranks_.size()); }

  /// These give Blocks; see kernels/core/records.h. Each peer's subdomain, and then this rank's.
  KernelParams homes(const NumberFormat& format) const;
  /// What each peer needs to know of.
  KernelParams reaches(const NumberFormat& format) const;
  /// Where no atom has a neighbor on another rank.
  KernelParams interior(const NumberFormat& format) const;

 private:
  /// Faces of the box are moved out of reach if they are `open`, or else only if they are not periodic.
  enum class BoxFaces { open, periodic };

  bool are_close(int first, int second) const;

  Bounds sub_box_of(int rank, double distance, BoxFaces faces) const;

  const Domain& domain_;
  std::vector<int> neighbor_ranks_;
};

}  // namespace mdaccel
