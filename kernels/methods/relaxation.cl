// Operations on scalars that relax the temperature or the pressure, or prescribe the box. The equations are in
// lib/methods/couplings.h.
#include "kernels/methods/gauge.h"

// Finds the factor on the velocities that takes the temperature a fraction of the way to its target. The sums are those
// of m v v.
DEVICE void relax_temperature(const RelaxTemperature p, LOCAL Rescaling* state, const Scene scene) {
  EACH(k, 6) state->measured[k] = scene.sums[k];
  state->factor = 1;
  const accum present = temperature_of(&state->gauge, scene.sums), freedom = state->gauge.degrees_of_freedom;
  if (freedom < 1) return;
  if (present == 0) {
    raise_fault(scene.faults, p.window < 0 ? FAULT_NOTHING_TO_RELAX : FAULT_NOTHING_TO_RESCALE, 0);
    return;
  }
  state->target = ramp(p.start, p.stop, p.run, scene);
  if (fabs(present - state->target) <= p.window) return;
  const accum next = present + p.fraction * (state->target - present);
  if (p.window >= 0) state->target = next;
  state->energy += (present - next) * freedom * state->gauge.boltzmann / 2;
  state->factor = sqrt(next / present);
}

// Scales the box about its center as Berendsen's barostat does. The sums are those of m v v, then the virial.
DEVICE void relax_pressure(const RelaxPressure p, LOCAL Dilation* state, const Scene scene) {
  EACH(k, 6) state->measured[k] = scene.sums[k];
  const BoxBounds before = *scene.box;
  BoxBounds after = before;
  accum edges[6], pressure[6];
  find_edges(edges, &before);
  find_pressure(pressure, &state->gauge, scene.sums, scene.sums + 6, volume_of(&state->gauge, edges));
  EACH(axis, 3) {
    if (p.compliance[axis] == 0) continue;
    const accum excess = pressure[axis] - ramp(p.start[axis], p.stop[axis], p.run, scene);
    dilate(&after, axis, (before.low[axis] + before.high[axis]) / 2, cbrt(1 + p.compliance[axis] * excess));
  }
  find_change(&state->change, &before, &after);
  *scene.box = after;
}

// Moves the faces to where fix deform wants them.
DEVICE void deform_box(const DeformBox p, LOCAL BoxChange* state, const Scene scene) {
  const BoxBounds before = *scene.box;
  BoxBounds after = before;
  EACH(axis, 3) {
    if (!(p.axes >> axis & 1)) continue;
    after.low[axis] = to_coord(ramp(to_length(p.start.low[axis]), to_length(p.stop.low[axis]), p.run, scene));
    after.high[axis] = to_coord(ramp(to_length(p.start.high[axis]), to_length(p.stop.high[axis]), p.run, scene));
  }
  find_change(state, &before, &after);
  *scene.box = after;
}
