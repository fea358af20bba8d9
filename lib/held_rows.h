#pragma once

#include <vector>

#include "lib/sites.h"

namespace mdaccel {

/// Records that name atoms by their IDs, such as bonds, when there are several ranks. Each belongs to one atom, its
/// holder, and is on the rank that owns it.
class HeldRows {
 public:
  using Layout = RowLayout<double, double, double>;

  HeldRows(Context& context, Atoms& atoms, Sites& sites)
      : context_(context), atoms_(atoms), sites_(sites), held_(context) {}

  /// Follows a load or a migration. `added` are the rows of the atoms that are new, and `keeps_others` is false if all
  /// are. Rows whose holders have left are dropped.
  void update(const Layout& layout, const std::vector<int>& added, bool keeps_others);

  /// The rows whose atoms are all on this rank, with those in the host's order in place of their IDs.
  const Buffer& linked() const { return linked_; }
  int linked_count() const { return held_.size(1); }
  /// The IDs of one of the other rows; empty if there is none.
  const std::vector<int>& missing() const { return missing_; }

 private:
  void find_missing(const Layout& layout);

  Context& context_;
  Atoms& atoms_;
  Sites& sites_;
  int count_ = 0;
  Buffer rows_;
  Buffer spare_;
  Buffer linked_;
  Subsets held_;
  std::vector<int> missing_;
};

}  // namespace mdaccel
