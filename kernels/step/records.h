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
  // Slower atoms need no watch.
  accum harmless_speed_squared;
  MEMBER(TurnEnd) end;
  int group_bits;
  int mass_is_per_atom;
  int final_integrate, initial_integrate;
};

END_SHARED
