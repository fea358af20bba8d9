// What the host and the kernels share about SHAKE.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These are the parameters of the kernel `shake`; see ShakeConstraints::Settings.
SHARED_STRUCT(ShakeLaunch) {
  accum timestep;
  // Multiplied by force over mass, this gives how far the force moves an atom in the next step.
  accum drift_per_acceleration;
  accum tolerance;
  int clusters, owned, most_iterations, mass_is_per_atom, slot;
};

// A cluster has up to three atoms that are held at fixed distances from the first. Missing atoms are -1. With
// `has_angle` it has three atoms in all, and the third distance is that between the second and the third.
SHARED_STRUCT(ShakeCluster) {
  accum distance[3];
  int atom[4];
  int has_angle;
};

END_SHARED
