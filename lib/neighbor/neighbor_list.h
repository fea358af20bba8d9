#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/neighbor/records.h"
#include "lib/atoms/packed_atoms.h"
#include "lib/neighbor/size_classes.h"

namespace mdaccel {

/// Leaves out pairs of atoms by their groups; see is_excluded in kernels/neighbor/list_filter.h.
struct ExclusionRule {
  int kind;
  int first_groups;
  int second_groups;
};

/// Holds full lists that the host has made, one after the other in its order. Atom i has the entries from starts[i] to
/// before starts[i + 1]. An entry is an index in the host's order, with the special-bond level from bit SPECIAL_SHIFT
/// up.
struct HostList {
  std::vector<std::int64_t> starts;
  std::vector<std::uint32_t> entries;
};

/// Says what becomes of a pair of bonded partners, as special_bonds sets it.
struct SpecialRule {
  bool is_listed = true;
  double weight = 1;
  double coulomb_weight = 1;

  bool is_weighted() const { return is_listed && (weight != 1 || coulomb_weight != 1); }
};

/// Says which pairs a neighbor list holds.
struct ListRules {
  /// This is a matrix over the types, row by row, in the host's length units and with the skin. Pairs with 0 are left
  /// out.
  std::vector<double> cutoffs;
  std::vector<ExclusionRule> exclusions;
  /// These rules are for 1-2, 1-3 and 1-4 partners.
  std::array<SpecialRule, 3> special;
  /// If set, the host's lists are used, and all of the above but the weights is already applied to them.
  std::function<HostList()> host_list;
  /// If a fix counts the neighbors, this has the cutoffs of the host's own list, which may be longer.
  std::vector<double> counted_cutoffs = {};
  /// If this is set, a pair is also left out if its spheres are further than this from touching.
  std::optional<double> skin_around_radii = std::nullopt;

  /// Returns these rules for the list whose lengths such a fix reads.
  ListRules as_counted() const {
    ListRules wider = *this;
    if (!counted_cutoffs.empty()) wider.cutoffs = counted_cutoffs;
    return wider;
  }
};

/// Holds a full neighbor list: for each owned atom, all its neighbors. The layout is in kernels/neighbor/list_layout.h.
class NeighborList {
 public:
  /// Makes an empty list. `fixed_threads` is the threads per atom, or 0 to leave them to the context.
  NeighborList(Context& context, Atoms& atoms, PackedAtoms& packed, int fixed_threads = 0)
      : context_(context),
        atoms_(atoms),
        packed_(packed),
        fixed_threads_(fixed_threads),
        sizes_(context, atoms, packed) {}

  /// Sets the rules, once the atoms are loaded. Throws if the atoms' density shows that the list cannot fit, since even
  /// the sort takes long then.
  void set_rules(ListRules rules);
  /// Returns the longest cutoff among the small atoms if a few others are far larger, and otherwise nothing.
  std::optional<double> small_cutoff();
  double longest_cutoff() const { return longest_cutoff_; }
  /// Builds the list after a sort, before the atoms move, and grows it as needed.
  void build(Haste haste = Haste::none);

  /// Takes the layout of `source` in place of a build, so that a kernel can copy some of its entries here. There is
  /// room for a count for each thread; see kernels/neighbor/list_pruned.h.
  void shape_like(const NeighborList& source);

  const ListRules& rules() const { return rules_; }
  /// Returns the entries of one piece of the list.
  const Buffer& words(int piece) const { return pieces_[piece]; }
  /// Returns the number of threads in each piece, or 0 if the list is in one piece.
  int piece_threads() const { return piece_threads_; }
  /// Turns `launch_piece(part, piece)` into an OverlappedLaunch's launch, which calls it for every piece of the list.
  template <typename LaunchPiece>
  auto for_each_piece(LaunchPiece launch_piece) const {
    return [this, launch_piece](int part) {
      for (int piece = 0; piece < piece_count(); ++piece) launch_piece(part, piece);
    };
  }
  /// Returns the launch size for one piece, for a loop that moves `bytes` over all pieces.
  geryon::Launch launch(double bytes) const { return {threads(), bytes / piece_count()}; }
  /// Returns the number of entries of each owned atom, which may include padding unless a fix counts the neighbors.
  const Buffer& counts() const { return counts_; }
  /// Returns about how many entries an atom has. Unlike the capacity, this holds for a whole run.
  double expected_length() const { return expected_length_; }
  /// Returns how many words each thread has room for.
  int rows() const { return rows_; }
  /// Returns how many entries each atom has room for.
  int capacity() const { return rows_ * threads_per_atom_ * ENTRIES_PER_WORD; }
  int threads_per_atom() const { return threads_per_atom_; }
  std::size_t threads() const { return static_cast<std::size_t>(atoms_.owned()) * threads_per_atom_; }
  /// Returns whether an entry may carry a special-bond level.
  bool has_special_weights() const;
  /// Finds the size of the entries, which kernel profiles count among the bytes moved.
  void measure();
  double entry_bytes() const { return entry_bytes_; }

 private:
  bool may_count_padding() const;
  /// Returns whether a warp builds each atom's list; see kernels/neighbor/list_lanes.h.
  bool is_long() const;
  bool allows_teams() const;
  /// Returns whether an atom gets two threads however many atoms there are.
  bool is_dealt_to_two() const;
  /// Returns how many lanes build each atom's list as a team, or 0; see kernels/neighbor/list_teams.h.
  int team_size() const;
  int piece_count() const { return static_cast<int>(pieces_.size()); }
  /// Returns how many more bytes than it holds the list needs for so many entries of each atom.
  std::size_t shortfall(double entries) const;
  void refuse_by_density();
  void grow_capacity(int longest);
  /// Sets the threads per atom and the rows from the capacity, and makes room.
  void lay_out();
  void make_room();
  void search_until_it_fits(Haste haste);
  void rehearse_long_list();
  /// Lists the neighbors of every `stride`th atom. Returns the length of the longest list that did not fit, or 0.
  int search(int stride);
  /// Launches that search. If `longest` is empty, a list that does not fit halts the turn.
  void launch_search(int stride, const Buffer& longest);
  void import(const HostList& list);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  int fixed_threads_;
  ListRules rules_;
  SizeClasses sizes_;
  /// The classes have been chosen for this generation of atoms.
  std::optional<std::uint64_t> generation_of_sizes_;
  double longest_cutoff_ = 0;
  /// This follows from the density, so kernels may depend on it.
  double expected_length_ = 0;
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
