#pragma once

#include <vector>

#include "lib/many_body_potential.h"
#include "lib/neighbor_list.h"
#include "lib/scattered_sums.h"
#include "lib/verlet.h"

namespace mdaccel {

/// Runs the many-body loop, on a list of its own. The pair loop that follows gathers what it has scattered.
class ManyBodyForce {
 public:
  ManyBodyForce(Context& context, Atoms& atoms, Sites& sites);

  NeighborList& list() { return list_; }
  void set_potential(const ManyBodyPotential& potential);
  /// Follows a sort. `pairs` is the pair loop's list.
  void rebuild(NeighborList& pairs);

  void compute(Tallies tallies, const VerletStage& stage, const NeighborList& pairs);
  BlockSums& block_tallies() { return block_tallies_; }
  /// What the last compute left on the host's ghosts: GHOST_ROW numbers for each, in the host's order.
  std::vector<double> take_ghost_rows(Tallies tallies);

  ScatteredSums& sums() { return sums_; }

 private:
  Context& context_;
  Atoms& atoms_;
  Sites& sites_;
  NeighborList list_;
  const char* formula_ = nullptr;
  int element_count_ = 0;
  bool finds_pairs_ = false;
  Buffer elements_;
  Buffer reach_squared_;
  Buffer parameters_;

  ScatteredSums sums_{context_, atoms_};
  Buffer ghost_rows_;
  BlockSums block_tallies_;
};

}  // namespace mdaccel
