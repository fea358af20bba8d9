// The operations on scalars of fix temp/csvr and temp/csld. Their sums are those of m v v.
#include "kernels/methods/baths/canonical_sampling.h"
#include "kernels/methods/gauge.h"

DEVICE accum kinetic_energy_of(LOCAL const Gauge* gauge, LOCAL const accum* kinetic) {
  return gauge->energy_unit * (kinetic[0] + kinetic[1] + kinetic[2]) / 2;
}

// Finds the factor on the velocities that stochastic rescaling takes.
DEVICE void resample_energy(const ResampleEnergy p, LOCAL Rescaling* state, const Scene scene) {
  EACH(k, 6) state->measured[k] = scene.sums[k];
  state->target = ramp(p.start, p.stop, p.run, scene);
  const Resampling draw =
      SCALARS_AT(const Resampling, scene.faults.status, p.offset)[(scene.turn + p.run.first) % RESAMPLINGS_AHEAD];
  const accum present = temperature_of(&state->gauge, scene.sums);
  const accum ratio = resampled_ratio(draw, p.decay, state->target / (present * state->gauge.degrees_of_freedom));
  state->energy += kinetic_energy_of(&state->gauge, scene.sums) * (1 - ratio);
  state->factor = sqrt(ratio);
}

// Finds the weight of the random velocities, whose sums follow those of the atoms' own. The bath is credited with all
// the kinetic energy, until book_mixed_energy.
DEVICE void weigh_random_velocities(const WeighRandomVelocities p, LOCAL Rescaling* state, const Scene scene) {
  state->target = ramp(p.start, p.stop, p.run, scene);
  state->factor = sqrt((1 - p.decay * p.decay) * state->target / temperature_of(&state->gauge, scene.sums + 6));
  state->energy += kinetic_energy_of(&state->gauge, scene.sums);
}

DEVICE void book_mixed_energy(LOCAL Rescaling* state, const Scene scene) {
  EACH(k, 6) state->measured[k] = scene.sums[k];
  state->energy -= kinetic_energy_of(&state->gauge, scene.sums);
}
