// What the host and the kernels share about the fused Verlet step.
#pragma once

#include "kernels/ops/records.h"

BEGIN_SHARED

// Velocity Verlet after a force evaluation: the kick that closes this step, then the kick and drift that open the next.
SHARED_STRUCT(VerletStep) {
  accum timestep;
  // Times force over mass, this is half a step's change of velocity.
  accum half_kick;
  accum displacement_limit_squared;
  // Slower atoms cannot trip the watch, which spares reading their anchors.
  accum watched_speed_squared;
  MEMBER(PositionWatch) watch;
  int group_bits;
  int mass_is_per_atom;
  int final_integrate, initial_integrate;
  int checks_displacement, watches;
  // This step's place among the halt flags.
  int step_in_batch;
};

END_SHARED
