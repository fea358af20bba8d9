#pragma once

#include <vector>

#include "kernels/atoms/records.h"
#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// Says how a rank has come by atoms that are new to it. A load replaces all of them, and a migration keeps those that
/// stay.
enum class Arrival { by_load, by_migration };

/// Keeps this rank's rows of a table that names atoms by their IDs, such as the bonds, when there are several ranks.
/// Each row belongs to one atom, its owner, and is on that atom's rank.
class LocalTopology {
 public:
  using Layout = RowLayout<double, double, double>;

  LocalTopology(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed), local_(context) {}

  /// Brings the rows up to date after a load or a migration, as `arrival` says. `added` are the rows of the atoms that
  /// are new. Rows whose owners have left are dropped. All ranks must call it together.
  void update(const Layout& layout, const std::vector<int>& added, Arrival arrival);

  /// Returns the rows whose atoms are all on this rank, with indices in the host's order in place of IDs.
  const Buffer& linked() const { return linked_; }
  int linked_count() const { return local_.size(1); }
  /// Returns the IDs of the first row that has an atom missing, or nothing if all rows are complete.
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
