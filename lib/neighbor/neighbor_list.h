#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/neighbor/records.h"
#include "lib/atoms/packed_atoms.h"

namespace mdaccel {

/// Leaves out pairs of atoms by their groups; see is_excluded in kernels/neighbor/list_filter.h.
struct ExclusionRule {
  int kind;
  int first_groups;
  int second_groups;
};

/// Full lists made by the host, one after the other in its order. An entry has the device's format.
struct HostList {
  std::vector<std::int64_t> starts;
  std::vector<std::uint32_t> entries;
};

/// What becomes of a pair of bonded partners.
struct SpecialRule {
  bool is_listed = true;
  double weight = 1;
  double coulomb_weight = 1;

  bool is_weighted() const { return is_listed && (weight != 1 || coulomb_weight != 1); }
};

struct ListRules {
  /// A matrix over the types; 0 for pairs that are left out.
  std::vector<double> cutoffs;
  std::vector<ExclusionRule> exclusions;
  /// For 1-2, 1-3 and 1-4 partners.
  std::array<SpecialRule, 3> special;
  /// If set, the host's lists are used, and all of the above but the weights is already applied to them.
  std::function<HostList()> host_list;
};

/// For each owned atom, all its neighbors. The layout is in kernels/neighbor/list_layout.h.
class NeighborList {
 public:
  /// `fixed_threads` is the threads per atom, or 0 to leave them to the context.
  NeighborList(Context& context, Atoms& atoms, PackedAtoms& packed, int fixed_threads = 0)
      : context_(context), atoms_(atoms), packed_(packed), fixed_threads_(fixed_threads) {}

  /// Follows a load. Throws if the atoms' density shows that the list cannot fit, since even the sort takes long then.
  void set_rules(ListRules rules);
  /// Follows a sort, before the atoms move. Grows the list as needed.
  void build();

  /// In place of build: makes room for a kernel to copy some of the entries of `source` here.
  void shape_like(const NeighborList& source);

  const ListRules& rules() const { return rules_; }
  const Buffer& words(int piece) const { return pieces_[piece]; }
  /// 0 if the list is in one piece.
  int piece_threads() const { return piece_threads_; }
  /// Makes a OverlappedLaunch's launch from one that takes a part of the atoms and a piece of the list.
  template <typename LaunchPiece>
  auto for_each_piece(LaunchPiece launch_piece) const {
    return [this, launch_piece](int part) {
      for (int piece = 0; piece < piece_count(); ++piece) launch_piece(part, piece);
    };
  }
  /// Of one piece, for a loop that moves so many bytes in all.
  geryon::Launch launch(double bytes) const { return {threads(), bytes / piece_count()}; }
  const Buffer& counts() const { return counts_; }
  int rows() const { return rows_; }
  /// No atom has more entries.
  int capacity() const { return rows_ * threads_per_atom_ * ENTRIES_PER_WORD; }
  int threads_per_atom() const { return threads_per_atom_; }
  std::size_t threads() const { return static_cast<std::size_t>(atoms_.owned()) * threads_per_atom_; }
  bool has_special_weights() const;
  /// Finds the size of the entries, which kernel profiles count among the bytes moved.
  void measure();
  double entry_bytes() const { return entry_bytes_; }

 private:
  /// Whether a warp builds each list; see kernels/neighbor/list_lanes.h.
  bool is_long() const;
  int piece_count() const { return static_cast<int>(pieces_.size()); }
  /// How much more memory than it holds the list needs for so many entries of each atom.
  std::size_t shortfall(double entries) const;
  void refuse_by_density();
  void grow_capacity(int longest);
  /// Follows the capacity.
  void lay_out();
  void make_room();
  void search_until_it_fits();
  /// Lists the neighbors of every `stride`th atom. Returns the length of the longest list that did not fit, or 0.
  int search(int stride);
  void import(const HostList& list);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  int fixed_threads_;
  ListRules rules_;
  double longest_cutoff_ = 0;
  bool cutoff_is_uniform_ = false;
  int threads_per_atom_ = 1;
  int capacity_ = 0;  ///< entries for each atom
  int rows_ = 0;
  int piece_threads_ = 0;
  double entry_bytes_ = 0;

  Buffer cutoffs_squared_;
  Buffer exclusions_;
  Buffer packed_ids_;
  std::vector<Buffer> pieces_{1};
  Buffer counts_;
  Buffer longest_;
};

}  // namespace mdaccel
