#pragma once

#include <vector>

#include "kernels/atoms/records.h"
#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// How a rank has come by atoms that are new to it. A load replaces all of them, and a migration keeps those that stay.
enum class Arrival { by_load, by_migration };

/// Records that name atoms by their IDs, such as bonds, when there are several ranks. Each belongs to one atom, its
/// holder, and is on the rank that owns it.
class LocalTopology {
 public:
  using Layout = RowLayout<double, double, double>;

  LocalTopology(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed), local_(context) {}

  /// Follows a load or a migration. `added` are the rows of the atoms that are new, as `arrival` says. Rows whose
  /// holders have left are dropped.
  void update(const Layout& layout, const std::vector<int>& added, Arrival arrival);

  /// The rows whose atoms are all on this rank, with those in the host's order in place of their IDs.
  const Buffer& linked() const { return linked_; }
  int linked_count() const { return local_.size(1); }
  /// The IDs of one of the other rows; empty if there is none.
  const std::vector<int>& missing() const { return missing_; }

 private:
  void find_missing(const Layout& layout);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  int count_ = 0;
  Buffer rows_;
  Buffer spare_;
  Buffer linked_;
  Subsets local_;
  std::vector<int> missing_;
};

}  // namespace mdaccel
