// The operations on scalars of fix spring, momentum and recenter. The equations are in center_of_mass.h.
#include "kernels/methods/center_of_mass.h"
#include "kernels/ops/scene.h"

// Copies the `given` sums of the operation into `sums`, which has room for `count`.
DEVICE void copy_sums(accum* sums, const int count, const int given, const Scene scene) {
#pragma unroll
  for (int k = 0; k < count; ++k) sums[k] = k < given ? scene.sums[k] : 0;
}

DEVICE void find_pull(const FindPull p, LOCAL SpringPull* state, const Scene scene) {
  accum sums[2 * MOMENT_SUMS];
  copy_sums(sums, 2 * MOMENT_SUMS, p.is_coupled ? 2 * MOMENT_SUMS : MOMENT_SUMS, scene);
  SpringPull pull;
  solve_pull(&p, sums, &pull);
  *state = pull;
}

DEVICE void find_drift(const FindDrift p, LOCAL Standstill* state, const Scene scene) {
  accum sums[DRIFT_SUMS];
  copy_sums(sums, DRIFT_SUMS, p.finds_center ? DRIFT_SUMS : DRIFT_MOMENT, scene);
  Standstill stop = *state;
  solve_drift(&p, sums, &stop);
  *state = stop;
}

DEVICE void find_spin(const FindSpin p, LOCAL Standstill* state, const Scene scene) {
  accum sums[ROTATION_SUMS];
  copy_sums(sums, ROTATION_SUMS, ROTATION_SUMS, scene);
  Standstill stop = *state;
  solve_spin(&p, sums, &stop);
  *state = stop;
}

DEVICE void find_restoring_factor(LOCAL Standstill* state, const Scene scene) {
  Standstill stop = *state;
  solve_restoring_factor(scene.sums[0], &stop);
  state->factor = stop.factor;
}

DEVICE void find_recentering(const FindRecentering p, LOCAL Recentering* state, const Scene scene) {
  accum sums[MOMENT_SUMS], box[9];
  copy_sums(sums, MOMENT_SUMS, MOMENT_SUMS, scene);
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    box[k] = to_length(scene.box->low[k]), box[3 + k] = to_length(scene.box->high[k]);
    box[6 + k] = to_length(scene.box->tilt[k]);
  }
  Recentering move;
  solve_recentering(&p, sums, box, &move);
  *state = move;
}
