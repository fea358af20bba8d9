#pragma once

#include "lib/forces/manybody/many_body_potential.h"
#include "lib/forces/manybody/scattered_sums.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Names the loop that calls a formula; see many_body_formula.h and environment.h in kernels/forces/manybody/.
enum class ManyBodyLoop { triplets, environments };

/// Computes the three-body part of a pair style, on a list of its own. It scatters the forces into fixed-point sums,
/// which the pair loop then gathers.
class ManyBodyForce : public ScatteredSums {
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
  BlockSums& block_tallies() { return block_tallies_; }

 private:
  /// Returns how many threads share an atom's bonds, if the kernel has room for `capacity` of those.
  int threads_per_center(int capacity) const;
  geryon::Kernel& kernel(Switches switches);

  NeighborList list_;
  ManyBodyLoop loop_ = ManyBodyLoop::triplets;
  const char* formula_ = nullptr;
  int element_count_ = 0;
  bool finds_pairs_ = false;
  Buffer elements_;
  Buffer reach_squared_;
  Buffer parameters_;
  BlockSums block_tallies_;
};

}  // namespace mdaccel
