#pragma once

#include <vector>

#include "lib/forces/force_term.h"
#include "lib/forces/manybody/many_body_potential.h"
#include "lib/neighbor/neighbor_list.h"
#include "lib/step/verlet.h"

namespace mdaccel {

/// Runs the many-body loop, on a list of its own. The pair loop that follows gathers what it has scattered.
class ManyBodyForce {
 public:
  ManyBodyForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  NeighborList& list() { return list_; }
  void set_potential(const ManyBodyPotential& potential);
  /// Follows a sort. `pairs` is the pair loop's list.
  void rebuild(NeighborList& pairs);

  void compute(Tallies tallies, const VerletStage& stage, const NeighborList& pairs);
  /// Runs the loop that gathers them, once other ranks have added theirs.
  void launch_with_remote_sums(Tallies tallies, const OverlappedLaunch& loop);
  BlockSums& block_tallies() { return block_tallies_; }
  /// What the last compute left on the host's ghosts: GHOST_ROW numbers for each, in the host's order.
  std::vector<double> take_ghost_rows(Tallies tallies);

  KernelParams scatter_format() const;
  const Buffer& forces() const { return forces_; }
  const Buffer& atom_tallies() const { return atom_tallies_; }

 private:
  void clear(Buffer& sums, int columns);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  NeighborList list_;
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
