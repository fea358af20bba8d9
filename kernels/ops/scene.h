// What the operations on scalars see beside their own state.
//
// Such an operation is a function `name(const Name p, LOCAL State* state, const Scene scene)`, which one thread calls
// unless it asks for more;
// see lib/ops/scalar_batch.h. One without parameters has no `p`.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/domain/box_state.h"
#include "kernels/ops/records.h"

typedef struct {
  // These are the sums that the operation has asked for.
  LOCAL const accum* sums;
  // An operation may change these bounds, and need not mind the rest of the BoxState.
  LOCAL BoxBounds* box;
  uint turn;
  FaultSource faults;
} Scene;

// Pauses the program from the next launch on; see lib/step/step_program.h. The present turn then does not count.
DEVICE void pause_now(const Scene scene) { scene.faults.status->halted[scene.faults.slot] |= HALT_FOR_PAUSE; }
// Pauses the program once the present turn has ended.
DEVICE void pause_after_turn(const Scene scene) {
  scene.faults.status->halted[1 - scene.faults.slot] |= HALT_FOR_PAUSE;
}

// Returns the number of steps since the run began.
DEVICE accum steps_into_run(const RunProgress run, const Scene scene) { return run.wraps + (scene.turn + run.first); }

// Returns the value of a ramp over the run.
DEVICE accum ramp(const accum start, const accum stop, const RunProgress run, const Scene scene) {
  return start + steps_into_run(run, scene) * run.inverse_length * (stop - start);
}
