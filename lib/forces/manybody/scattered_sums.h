#pragma once

#include <vector>

#include "lib/forces/force_term.h"

namespace mdaccel {

/// Holds the fixed-point sums into which many-body kernels scatter forces and per-atom tallies, for the owned atoms and
/// the remote ghosts. The pair loop gathers and clears them; see kernels/forces/manybody/scatter.h.
class ScatteredSums {
 public:
  ScatteredSums(Context& context, Atoms& atoms, PackedAtoms& packed)
      : context_(context), atoms_(atoms), packed_(packed) {}

  /// Fits the sums' range to the largest energy of a potential, which need be right only to a few powers of ten.
  void set_energy_scale(double energy);
  /// Starts over for newly sorted atoms.
  void clear();
  /// Returns the per-atom tallies for a kernel that scatters, or an empty buffer if they are not wanted.
  const Buffer& room_for_atom_tallies(Tallies tallies);
  /// Returns the sums on remote ghosts to their owners, and overlaps that with `loop`, which gathers them.
  void launch_with_remote_sums(Tallies tallies, const OverlappedLaunch& loop);
  /// Returns and clears what the last compute left on the host's ghosts: GHOST_ROW numbers for each, in the host's
  /// order.
  std::vector<double> take_ghost_rows(Tallies tallies);

  /// Returns the ScatterFormat with which a kernel reads forces() and atom_tallies().
  KernelParams scatter_format() const;
  const Buffer& forces() const { return forces_; }
  const Buffer& atom_tallies() const { return atom_tallies_; }

 protected:
  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Buffer forces_;
  Buffer atom_tallies_;

 private:
  void clear(Buffer& sums, int columns);

  double steps_per_unit_ = 1;
  bool atom_tallies_are_clear_ = false;
  bool atom_tallies_were_used_ = false;
  Buffer ghost_rows_;
  const Buffer none_;
};

}  // namespace mdaccel
