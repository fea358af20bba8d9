// What the host and the kernels share about the fused Verlet step.
#pragma once

#include "kernels/ops/records.h"

BEGIN_SHARED

// These are the kernel parameters of velocity Verlet after a force evaluation: final_integrate of this step, then
// initial_integrate of the next.
SHARED_STRUCT(VerletStep) {
  accum timestep;
  // Multiplied by force over mass, this gives half a step's change of velocity.
  accum half_kick;
  accum displacement_limit_squared;
  // Slower atoms cannot trip the watch, which spares reading their xhold.
  accum watched_speed_squared;
  MEMBER(PositionWatch) watch;
  int group_bits;
  int mass_is_per_atom;
  int final_integrate, initial_integrate;
  int checks_displacement, watches;
  // This is the step's index in the rebuild flags.
  int step_in_batch;
};

END_SHARED
