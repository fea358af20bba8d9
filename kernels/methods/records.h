// What the host and the kernels share about SHAKE.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

SHARED_STRUCT(ShakeLaunch) {
  accum timestep;
  // Times force over mass, this is how far the force moves an atom in the next step.
  accum drift_per_acceleration;
  accum tolerance;
  int clusters, owned, most_iterations, mass_is_per_atom;
  unsigned step;
};

// Atoms that are held at fixed distances from the first. Those that are missing are -1. In a triangle, the third
// distance is that between the second and the third atom.
SHARED_STRUCT(ShakeCluster) {
  accum distance[3];
  int atom[4];
  int has_angle;
};

END_SHARED
