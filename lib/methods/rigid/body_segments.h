#pragma once

#include <vector>

#include "kernels/methods/rigid/records.h"
#include "lib/core/context.h"

namespace mdaccel {

/// These two hold a RigidBody and a BodyMember (see kernels/methods/rigid/records.h) in doubles.
using HostBody = RigidBody<double, double, double>;
using HostMember = BodyMember<double, double, double>;

/// Lists this rank's atoms body by body, so that sums over them have a fixed order. A large body is cut into
/// *segments*, each of which a group of threads adds up. Every body has at least one, which may be empty.
class BodySegments {
 public:
  explicit BodySegments(Context& context) : context_(context) {}

  /// Chooses how many threads share a sum, from the largest body's atoms on all ranks. They must call it together.
  void plan(const std::vector<HostMember>& members, int bodies);
  /// Lists the owned atoms, which `members` gives in the host's order.
  void list(const std::vector<HostMember>& members);

  /// Returns how many threads add up a segment.
  int lanes() const { return lanes_; }
  /// Returns whether each body is one segment.
  bool are_bodies() const { return are_bodies_; }
  int count() const { return count_; }
  /// Returns each segment's body and first place in `listed`, followed by the end of the last.
  const Buffer& segments() const { return segments_; }
  const Buffer& listed() const { return listed_; }
  /// Returns each body's first segment, followed by their number.
  const Buffer& first_segments() const { return first_segments_; }

 private:
  std::vector<int> sizes_of(const std::vector<HostMember>& members) const;

  Context& context_;
  int bodies_ = 0;
  int lanes_ = 1;
  bool are_bodies_ = true;
  int count_ = 0;
  Buffer segments_;
  Buffer listed_;
  Buffer first_segments_;
};

}  // namespace mdaccel
