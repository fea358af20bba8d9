#pragma once

#include <vector>

#include "lib/forces/force_term.h"
#include "lib/forces/manybody/many_body_potential.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Names the loop that calls a formula; see many_body_formula.h and environment.h in kernels/forces/manybody/.
enum class ManyBodyLoop { triplets, environments };

/// Computes the three-body part of a pair style, on a list of its own. It scatters the forces into fixed-point sums,
/// which the pair loop then gathers.
class ManyBodyForce {
 public:
  ManyBodyForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  NeighborList& list() { return list_; }
  /// Chooses the loop, before the first rebuild.
  void use_loop(ManyBodyLoop loop) { loop_ = loop; }
  /// Uploads the potential's parameters, in the context's present number format.
  void set_potential(const ManyBodyPotential& potential);
  /// Builds its own list for the newly sorted atoms. It also builds `pairs`, the pair loop's list, or only sizes that
  /// if this loop fills it on each step.
  void rebuild(NeighborList& pairs, Haste haste);

  /// Launches the many-body loop.
  void compute(Tallies tallies, const NeighborList& pairs);
  /// Returns the sums on remote ghosts to their owners, and overlaps that with `loop`, which gathers them.
  void launch_with_remote_sums(Tallies tallies, const OverlappedLaunch& loop);
  BlockSums& block_tallies() { return block_tallies_; }
  /// Returns and clears what the last compute left on the host's ghosts: GHOST_ROW numbers for each, in the host's
  /// order.
  std::vector<double> take_ghost_rows(Tallies tallies);

  /// Returns the ScatterFormat with which a kernel reads forces() and atom_tallies().
  KernelParams scatter_format() const;
  const Buffer& forces() const { return forces_; }
  const Buffer& atom_tallies() const { return atom_tallies_; }

 private:
  void clear(Buffer& sums, int columns);
  /// Returns how many threads share an atom's bonds, if the kernel has room for `capacity` of those.
  int threads_per_center(int capacity) const;
  geryon::Kernel& kernel(Switches switches);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  NeighborList list_;
  ManyBodyLoop loop_ = ManyBodyLoop::triplets;
  const char* formula_ = nullptr;
  int element_count_ = 0;
  bool finds_pairs_ = false;
  double steps_per_unit_ = 1;
  Buffer elements_;
  Buffer reach_squared_;
  Buffer parameters_;

  Buffer forces_;
  Buffer atom_tallies_;
  bool atom_tallies_are_clear_ = false;
  Buffer ghost_rows_;
  BlockSums block_tallies_;
};

}  // namespace mdaccel
