#pragma once

#include <utility>

#include "lib/forces/manybody/scattered_sums.h"
#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Computes a potential whose earlier passes scatter forces to other atoms, which the pair loop then gathers.
class ScatteringPairForce : public PairForce {
 public:
  using PairForce::PairForce;

  virtual ScatteredSums& scattered() = 0;

 protected:
  /// Launches the pair loop, once the other passes have been launched.
  void gather_in_pair_loop(const Request& request) {
    ScatteredSums& sums = scattered();
    LoopInputs inputs;
    inputs.scattered_forces = &sums.forces();
    inputs.scattered_tallies = &sums.atom_tallies();
    inputs.scatter_format = sums.scatter_format();
    sums.launch_with_remote_sums(request.tallies, pair_loop(request, std::move(inputs)));
  }
};

}  // namespace mdaccel
