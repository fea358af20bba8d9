// The operation on scalars of fix dt/reset.
#include "kernels/methods/timestep.h"
#include "kernels/ops/scene.h"

// Bounds the timestep that find_timestep has found, and books the time that has passed under the old one.
DEVICE void adapt_timestep(const AdaptTimestep p, LOCAL Clock* state, const Scene scene) {
  const accum timestep = fmin(fmax(-scene.sums[0], p.shortest), p.longest);
  if (timestep == state->timestep) return;
  const accum step = steps_into_run(p.run, scene);
  state->time += (step - state->step) * state->timestep;
  state->step = step;
  state->timestep = timestep;
  state->half_kick = timestep / 2 * p.acceleration_unit;
}
