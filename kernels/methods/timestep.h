// What the host and the kernels share about a timestep that adapts on the device; see lib/methods/adaptive_timestep.h.
#pragma once

#include "kernels/ops/records.h"

BEGIN_SHARED

// Holds the timestep, and the simulated time when that last changed.
SHARED_STRUCT(Clock) {
  accum timestep;
  // Multiplied by force over mass, this gives half a step's change of velocity.
  accum half_kick;
  // This was the time at `step`, which counts from the start of the run.
  accum time, step;
};

// These are the parameters of the operation adapt_timestep.
SHARED_STRUCT(AdaptTimestep) {
  MEMBER(RunProgress) run;
  accum shortest, longest;
  // Multiplied by force over mass, this gives the acceleration.
  accum acceleration_unit;
};

END_SHARED
