#pragma once

#include "lib/core/context.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// Keeps the periodic ghosts: copies of a rank's atoms and remote ghosts, shifted by whole box edges, that lie within
/// the cutoff. In an array over packed atoms they come last.
class PeriodicGhosts {
 public:
  explicit PeriodicGhosts(Context& context) : context_(context) {}

  /// Makes room for `count` ghosts that follow so many `atoms`, and returns the links for a sort to fill in.
  Buffer& resize(const Domain& domain, int atoms, int count);

  /// Puts each ghost's PosType where its atom's is, shifted by whole box edges.
  void move(const Buffer& postypes);
  /// Gives each ghost its atom's values, in an array of `width` reals for each packed atom.
  void copy_values(const Buffer& values, int width = 1);

  /// Returns whether the kernels that change atoms also bring their ghosts up to date.
  bool follow_their_atoms() const { return follow_their_atoms_; }
  /// Holds the OwnGhosts that such kernels need, or is empty; see kernels/atoms/own_ghosts.h.
  const Buffer& of_each_atom() const { return follow_their_atoms_ ? of_each_atom_ : none_; }

  int count() const { return count_; }
  /// Holds two ints for each ghost: its atom in the device's order, and its shift as encode_shift gives it.
  const Buffer& links() const { return links_; }

 private:
  Context& context_;
  int atoms_ = 0;
  int count_ = 0;
  Buffer links_;
  bool follow_their_atoms_ = false;
  Buffer of_each_atom_;
  const Buffer none_;
};

}  // namespace mdaccel
