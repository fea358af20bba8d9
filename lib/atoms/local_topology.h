#pragma once

#include <vector>

#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// Keeps this rank's rows of a table that names atoms by their IDs, such as the bonds, when there are several ranks.
/// Each row belongs to one atom, its owner, and is on that atom's rank.
class LocalTopology {
 public:
  using Layout = TableLayout;

  LocalTopology(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed), local_(context) {}

  /// Takes the owned atoms' rows after a load. All ranks must call it together.
  void load(const Layout& layout, const std::vector<int>& rows);
  /// Sends the rows of the atoms that have left after them. All ranks must call it together, after each migration.
  void follow_migration();

  /// Returns the rows whose atoms are all on this rank, with indices in the host's order in place of IDs.
  const Buffer& linked() const { return linked_; }
  int linked_count() const { return local_.size(1); }
  /// Returns the IDs of the first row that has an atom missing, or nothing if all rows are complete.
  const std::vector<int>& missing() const { return missing_; }

 private:
  /// Drops those of so many rows whose owners are elsewhere, and links the rest.
  void link(int count);
  void find_missing();

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Layout layout_{};
  int count_ = 0;
  Buffer rows_;
  Buffer spare_;
  Buffer linked_;
  Subsets local_;
  std::vector<int> missing_;
};

}  // namespace mdaccel
