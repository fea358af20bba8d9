#pragma once

#include "lib/forces/pair/three_body_pair_force.h"

namespace mdaccel {

/// Computes a potential in which each atom's energy depends on all its neighbors at once; see
/// kernels/forces/manybody/environment.h. The potential's many-body part holds all of it, and must set `finds_pairs`.
/// The pair loop only gathers the forces, and integrates.
class EnvironmentForce : public ThreeBodyPairForce {
 public:
  EnvironmentForce(Context& context, Atoms& atoms, PackedAtoms& packed) : ThreeBodyPairForce(context, atoms, packed) {
    three_body().use_loop(ManyBodyLoop::environments);
  }
};

}  // namespace mdaccel
