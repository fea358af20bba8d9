// What the host and the kernels share about SHAKE and RATTLE.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These are the parameters of the kernels on clusters. Each uses those that its method names.
SHARED_STRUCT(ShakeLaunch) {
  accum timestep;
  // Multiplied by force over mass, this gives how far the force moves an atom in the next step.
  accum drift_per_acceleration;
  accum tolerance;
  // Multiplied by force over mass, this gives how much the rest of the step changes a velocity.
  accum half_kick;
  // This is the K of the restraints that stand in for the constraints in a minimization.
  accum stiffness;
  int clusters, owned, most_iterations, mass_is_per_atom, slot, group_bits;
};

// A cluster has up to three atoms that are held at fixed distances from the first. Missing atoms are -1. With
// `has_angle` it has three atoms in all, and the third distance is that between the second and the third.
SHARED_STRUCT(ShakeCluster) {
  accum distance[3];
  int atom[4];
  int has_angle;
};

END_SHARED
