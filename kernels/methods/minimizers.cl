// Operations on scalars that run the minimizers' machines, and pause the program when the host is needed.
#include "kernels/methods/conjugate_gradient.h"
#include "kernels/methods/fire.h"
#include "kernels/ops/scene.h"

// Copies so many of the operation's sums, since the machines take private memory.
DEVICE void copy_sums(accum* sums, const int count, const Scene scene) {
  for (int k = 0; k < count; ++k) sums[k] = scene.sums[k];
}

// Leaves an evaluation with a fault to the host, which reports that or repeats it in doubles. Returns whether it has.
DEVICE bool pause_for_fault(const Scene scene) {
  if (!scene.faults.status->has_faults) return false;
  pause_now(scene);
  return true;
}

// Pauses at a stop, or else after the move if the next evaluation is the host's or there are warnings to print.
DEVICE void pause_if_due(const Descent* descent, const Scene scene) {
  if (descent->stop != STOP_NONE) {
    pause_now(scene);
  } else if (descent->iterations >= descent->iteration_for_host || scene.faults.status->warning_count > 0) {
    pause_after_turn(scene);
  }
}

// Takes an evaluation. The force terms' energy follows its sums.
DEVICE void judge_cg(LOCAL CgState* state, const Scene scene) {
  if (pause_for_fault(scene)) return;
  CgState cg = *state;
  accum sums[CG_SUM_COUNT];
  copy_sums(sums, CG_SUM_COUNT, scene);
  take_cg_evaluation(&cg, scene.sums[CG_SUM_COUNT] + cg.descent.energy_offset, sums);
  if (cg.descent.stop != STOP_NONE) pause_now(scene);
  *state = cg;
}

// Takes the new direction, if there is one, and begins the next iteration with it.
DEVICE void aim_cg(LOCAL CgState* state, const Scene scene) {
  CgState cg = *state;
  accum sums[DIRECTION_SUM_COUNT];
  copy_sums(sums, DIRECTION_SUM_COUNT, scene);
  if (cg.update.is_due) take_cg_direction(&cg, sums);
  if (!cg.descent.is_iterating) begin_cg_iteration(&cg);
  pause_if_due(&cg.descent, scene);
  *state = cg;
}

// Takes an evaluation, and begins the next iteration if that ends one. The force terms' energy follows its sums.
DEVICE void steer_fire(LOCAL FireState* state, const Scene scene) {
  if (pause_for_fault(scene)) return;
  FireState fire = *state;
  accum sums[FIRE_SUM_COUNT];
  copy_sums(sums, FIRE_SUM_COUNT, scene);
  take_fire_evaluation(&fire, scene.sums[FIRE_SUM_COUNT] + fire.descent.energy_offset, sums);
  if (fire.descent.stop == STOP_NONE && !fire.descent.is_iterating) begin_fire_iteration(&fire);
  pause_if_due(&fire.descent, scene);
  *state = fire;
}
