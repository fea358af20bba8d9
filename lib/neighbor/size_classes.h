#pragma once

#include <optional>
#include <vector>

#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

struct ListRules;

/// Parts the atoms of a list into many small and a few large ones, where that shortens the search; see
/// kernels/neighbor/sizes.h. The classes decide only how neighbors are found, and never which.
class SizeClasses {
 public:
  SizeClasses(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed), prefix_sum_(context) {}

  /// Chooses the classes from the host's types or radii.
  void choose(const ListRules& rules);
  /// Returns the longest cutoff among small atoms in the host's length units, or nothing if there is only one class.
  std::optional<double> small_cutoff() const { return small_cutoff_; }
  /// Returns whether a search of the present bins tells the classes apart.
  bool is_graded() const { return small_cutoff_ && !packed_.bins().grid().is_folded(); }
  /// Finds the packed atoms' radii and lists the large ones, after a sort. All ranks must call it together.
  void follow_sort();

  /// These are the arguments of build_list.
  KernelParams settings() const;
  const Buffer& radii() const { return radii_; }
  const Buffer& type_sizes() const { return type_sizes_; }
  const Buffer& largest_radius() const { return largest_radius_; }
  const Buffer& cell_starts() const { return cell_starts_; }
  const Buffer& large_atoms() const { return large_atoms_; }

 private:
  void choose_by_radii(double longest);
  void choose_by_types(const std::vector<double>& cutoffs, double longest);
  int bins_per_cell(int axis) const;
  int cells_along(int axis) const;

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  PrefixSum prefix_sum_;
  std::optional<double> skin_;
  std::optional<double> small_cutoff_;
  double largest_small_radius_ = 0;
  Buffer radii_;
  Buffer type_sizes_;
  Buffer largest_radius_;
  Buffer cell_counts_;
  Buffer cell_starts_;
  Buffer large_atoms_;
};

}  // namespace mdaccel
