#pragma once

#include <vector>

#include "lib/domain/domain.h"

namespace mdaccel {

/// Finds the ranks whose subdomains come within the halo's cutoff of this one's. Each of them finds this rank too.
class NeighborRanks {
 public:
  explicit NeighborRanks(const Domain& domain);

  const std::vector<int>& neighbor_ranks() const { return neighbor_ranks_; }
  int count() const { return static_cast<int>(neighbor_ranks_.size()); }

  /// Returns a SubBox for each neighbor rank's subdomain, and then one for this rank's; see kernels/domain/records.h.
  KernelParams homes(const NumberFormat& format) const;
  /// Returns a SubBox for each neighbor rank, which holds the atoms that it needs as remote ghosts.
  KernelParams reaches(const NumberFormat& format) const;
  /// Returns the SubBox in which no atom has a neighbor on another rank.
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
