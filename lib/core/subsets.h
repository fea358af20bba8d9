#pragma once

#include <vector>

#include "lib/core/error.h"
#include "lib/core/prefix_sum.h"

namespace mdaccel {

/// Makes ordered lists of indices out of marks that a kernel sets in any order; see kernels/core/marks.h.
class Subsets {
 public:
  explicit Subsets(Context& context) : context_(context), prefix_sum_(context) {}

  /// Starts over with empty sets of indices below `range`.
  void clear(int sets, int range);
  /// Returns the bits that a kernel sets through mark().
  const Buffer& bits() const { return bits_; }
  /// Returns the number of marks in each word of bits, which mark() keeps too.
  const Buffer& counts() const { return counts_; }

  /// Turns the marks into lists, and waits for the kernel that set them.
  void list();
  /// Returns the members of all sets, one set after the other and each in ascending order.
  const Buffer& members() const { return members_; }
  /// Returns the prefix sum of the counts, for place_of_mark.
  const Buffer& starts() const { return starts_; }
  /// Returns where a set starts in members().
  int first(int set) const {
    check_order(is_listed_, "subsets are listed between their marking and their use");
    return firsts_.at(set);
  }
  int size(int set) const { return first(set + 1) - first(set); }
  std::vector<int> sizes() const;
  int total() const { return firsts_.back(); }

 private:
  int words() const { return sets_ * words_per_set_ + 1; }

  Context& context_;
  PrefixSum prefix_sum_;
  bool is_listed_ = false;
  int sets_ = 0;
  int words_per_set_ = 0;
  Buffer bits_;
  Buffer counts_;
  Buffer starts_;
  Buffer members_;
  Buffer device_firsts_;
  std::vector<int> firsts_{0};
};

}  // namespace mdaccel
