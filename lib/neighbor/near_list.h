#pragma once

#include <algorithm>
#include <vector>

#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Holds a short full list that goes by distance alone. Unlike a NeighborList it can cover the ghosts too, for
/// potentials that follow chains of bonds. It has one thread for each atom, and one piece; see
/// kernels/neighbor/list_layout.h.
class NearList {
 public:
  /// Says which atoms have a list.
  enum class Centers { owned, packed };

  NearList(Context& context, Atoms& atoms, PackedAtoms& packed, Centers centers)
      : context_(context), atoms_(atoms), packed_(packed), centers_(centers) {}

  /// Takes a matrix over the types, as ListRules has it. The list reaches `skin` further, but not beyond `longest`,
  /// which may not exceed the domain's cutoff.
  void set_cutoffs(const std::vector<double>& cutoffs, double skin, double longest);
  /// Keeps room for at least so many entries of each atom, from the next build on.
  void reserve(int entries) { rows_ = std::max(rows_, (entries + ENTRIES_PER_WORD - 1) / ENTRIES_PER_WORD); }
  /// Builds the list after a sort, before the atoms move, and grows it as needed.
  void build(Haste haste);
  /// Lists the pairs that are within the cutoffs now, if DisplacementWatch has found that atoms have outrun the skin.
  /// This takes no wait. It must be repeated whenever the atoms move, until the next build.
  void mend(const Buffer& largest_displacement);

  const Buffer& words() const { return words_; }
  const Buffer& counts() const { return counts_; }
  /// Returns how many words each atom has room for.
  int rows() const { return rows_; }

 private:
  /// Makes room, and launches the search. If `longest` is empty, a list that does not fit halts the turn.
  void launch_search(const Buffer& longest, const Buffer& largest_displacement = Buffer());

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Centers centers_;
  ListRules rules_;
  int rows_ = 1;
  int crowding_message_ = 0;
  Buffer cutoffs_squared_;
  Buffer bare_cutoffs_squared_;
  Buffer words_;
  Buffer counts_;
  Buffer longest_;
};

}  // namespace mdaccel
