// The scalar side of fix nvt, npt and nph, as operations on scalars. The equations are in
// lib/methods/nose_hoover.h.
#include "kernels/methods/gauge.h"
#include "kernels/methods/growth.h"

// Advances a chain by half a step. `energy` is twice the kinetic energy of what it acts on, and `wanted` is what that
// should be. Returns the factor on those velocities. Each link is kicked twice, from the chain's end inwards and then
// outwards again, and each kick lies between two dampings by the next link.
DEVICE accum advance_chain(LOCAL Chain* chain, accum energy, const accum wanted, const accum thermal_energy) {
  const accum time = chain->time, drag = chain->drag;
  const int links = chain->links;
  accum factor = 1;
  chain->acceleration[0] = (energy - wanted) * chain->inverse_mass[0];
#pragma unroll 1
  for (int loop = chain->loops; loop > 0; --loop) {
    accum damping = 1;
#pragma unroll 1
    for (int link = links - 1; link >= 0; --link) {
      const accum velocity =
          (chain->velocity[link] * damping + time / 2 * chain->acceleration[link]) * (drag * damping);
      chain->velocity[link] = velocity, chain->damping[link] = damping;
      damping = growth((link > 0 ? -time / 4 : -time) * velocity);
    }
    // What the first link damps is the velocities themselves.
    factor *= damping, energy *= damping * damping;
    accum excess = energy - wanted;
#pragma unroll 1
    for (int link = 0; link < links; ++link) {
      const accum before = chain->velocity[link], acceleration = excess * chain->inverse_mass[link];
      const accum velocity = (before * chain->damping[link] + time / 2 * acceleration) * chain->damping[link];
      excess = chain->mass[link] * velocity * velocity - thermal_energy;
      chain->position[link] += time * before;
      chain->velocity[link] = velocity, chain->acceleration[link] = acceleration;
    }
  }
  return factor;
}

// Takes the sums of m v v over all atoms of the temperature and, if the fix moves only some of them, over those.
DEVICE void take_kinetic_sums(LOCAL NoseHooverScalars* state, LOCAL const accum* sums) {
  EACH(k, 6) {
    state->moved[k] = sums[state->has_still_atoms ? 6 + k : k];
    state->still[k] = sums[k] - state->moved[k];
  }
}

DEVICE void measure(LOCAL NoseHooverScalars* state) {
  EACH(k, 6) state->measured[k] = state->moved[k] + state->still[k];
}

// Advances the two chains by half a step, side by side: the first thread takes the atoms' and the second the piston's.
// The first leaves the factor on the velocities in `for_atoms`.
DEVICE void advance_chains(LOCAL NoseHooverScalars* state, LOCAL accum* for_atoms) {
  const bool is_pistons = local_index() == 1;
  LOCAL Chain* chain = is_pistons ? &state->barostat : &state->thermostat;
  LOCAL Piston* piston = &state->piston;
  if (chain->links == 0) return;
  accum of_piston = 0;
  if (is_pistons) EACH(k, 6) of_piston += piston->mass[k] * piston->strain_rate[k] * piston->strain_rate[k];
  const accum freedom = is_pistons ? piston->degrees_of_freedom : state->gauge.degrees_of_freedom;
  const accum thermal_energy = state->gauge.boltzmann * *(is_pistons ? &piston->temperature : &state->target);
  const accum energy = is_pistons ? of_piston : freedom * state->gauge.boltzmann * state->temperature;
  const accum factor = advance_chain(chain, energy, freedom * thermal_energy, thermal_energy);
  if (is_pistons) {
    EACH(k, 6) piston->strain_rate[k] *= piston->mass[k] != 0 ? factor : 1;
  } else {
    *for_atoms = factor;
    state->temperature *= factor * factor;
    EACH(k, 6) state->moved[k] *= factor * factor;
  }
}

// Stores a s a^T, for an upper triangular a and a symmetric s.
DEVICE void transform_tensor(accum* result, const accum* a, const accum* s) {
  const accum3 x = make_accum3(a[0] * s[0] + a[3] * s[3] + a[4] * s[4], a[0] * s[3] + a[3] * s[1] + a[4] * s[5],
                               a[0] * s[4] + a[3] * s[5] + a[4] * s[2]);
  const accum3 y = make_accum3(0, a[1] * s[1] + a[5] * s[5], a[1] * s[5] + a[5] * s[2]);
  const accum3 of_x = BOX_MATRIX_TIMES(a, x), of_y = BOX_MATRIX_TIMES(a, y);
  result[0] = of_x.x, result[1] = of_y.y, result[2] = a[2] * s[2] * a[2];
  result[3] = of_x.y, result[4] = of_x.z, result[5] = of_y.z;
}

// Sets the pressure's target for this step and, if it is not hydrostatic, sigma = V0 h0^-1 (P - p I) h0^-T.
DEVICE void aim_piston(LOCAL NoseHooverScalars* state, const RunProgress run, const accum* edges, const Scene scene) {
  LOCAL Piston* piston = &state->piston;
  accum sum = 0;
  EACH(k, 6) {
    if (k < 3 ? piston->mass[k] == 0 : !piston->is_triclinic) continue;
    piston->target[k] = ramp(piston->start[k], piston->stop[k], run, scene);
    if (k < 3) sum += piston->target[k];
  }
  piston->hydrostatic_target = sum * piston->per_axis;
  if (!piston->is_deviatoric) return;
  accum inverse[6], deviator[6], sigma[6];
  EACH(k, 6) inverse[k] = piston->reference_inverse[k];
  if (piston->steps_between_references > 0 && fmod(steps_into_run(run, scene), piston->steps_between_references) == 0) {
    piston->reference_volume = volume_of(&state->gauge, edges);
    invert_triangle(inverse, edges);
    EACH(k, 6) piston->reference_inverse[k] = inverse[k];
  }
  EACH(k, 6) deviator[k] = piston->target[k] - (k < 3 ? piston->hydrostatic_target : 0);
  transform_tensor(sigma, inverse, deviator);
  EACH(k, 6) piston->sigma[k] = piston->reference_volume * sigma[k];
}

// Advances the strain rates by half a step, under the pressure of the measured sums. That step lies `ahead` of the
// turn's.
DEVICE void kick_piston(LOCAL NoseHooverScalars* state, const accum* edges, const FaultSource faults, const int ahead) {
  LOCAL Piston* piston = &state->piston;
  LOCAL const Gauge* gauge = &state->gauge;
  const accum volume = volume_of(gauge, edges);
  accum pressure[6], sigma[6], stress[6] = {0, 0, 0, 0, 0, 0};
  find_pressure(pressure, gauge, state->measured, state->virial, volume);
  if (!isfinite(pressure[0] + pressure[1] + pressure[2]))
    raise_fault_ahead(faults, ahead, FAULT_PRESSURE_NOT_A_NUMBER, 0);
  if (piston->is_deviatoric) {
    EACH(k, 6) sigma[k] = piston->sigma[k];
    transform_tensor(stress, edges, sigma);
  }
  accum kinetic = 0;
  EACH(k, 3) kinetic += piston->mass[k] != 0 ? gauge->energy_unit * state->measured[k] : 0;
  if (piston->is_isotropic) kinetic = gauge->degrees_of_freedom * gauge->boltzmann * state->temperature;
  const accum per_pressure_unit = inverse_of(gauge->pressure_unit);
  EACH(k, 6) {
    if (k >= 3 && !piston->is_triclinic) continue;
    const accum work = (pressure[k] - (k < 3 ? piston->hydrostatic_target : 0)) * volume - stress[k];
    const accum force = work * per_pressure_unit + (k < 3 ? kinetic * piston->mtk_weight : 0);
    const accum rate = piston->strain_rate[k];
    piston->strain_rate[k] =
        piston->mass[k] != 0 ? (rate + state->half_step * force * piston->inverse_mass[k]) * piston->drag : rate;
  }
}

// Stores the matrix that the barostat applies to velocities in half a step; see barostat_velocity_map.
DEVICE void find_velocity_map(LOCAL NoseHooverScalars* state) {
  LOCAL const Piston* piston = &state->piston;
  accum isotropic_rate = 0, scale[3];
  EACH(k, 3) isotropic_rate += piston->mass[k] != 0 ? piston->strain_rate[k] * piston->mtk_weight : 0;
  EACH(k, 3) {
    scale[k] = growth(-state->half_step / 2 * (piston->strain_rate[k] + isotropic_rate));
    state->velocity_map[k] = scale[k] * scale[k];
  }
  const accum time = piston->is_triclinic ? -state->half_step : 0;
  state->velocity_map[3] = time * piston->strain_rate[3] * scale[0] * scale[1];
  state->velocity_map[4] = time * piston->strain_rate[4] * scale[0] * scale[2];
  state->velocity_map[5] = time * piston->strain_rate[5] * scale[1] * scale[2];
}

// Returns a tilt after `time` under d tilt / dt = rate tilt + drive.
DEVICE accum driven(const accum tilt, const accum rate, const accum drive, const accum time) {
  const accum half_growth = growth(time / 2 * rate);
  return (tilt * half_growth + time * drive) * half_growth;
}

// Advances the tilts in h under dh/dt = R h, with the diagonal held. xz depends on yz, and so goes half before and half
// after the others.
DEVICE void advance_tilts(accum* h, LOCAL const Piston* piston, const accum time) {
  LOCAL const accum* rate = piston->strain_rate;
  for (int half_of_xz = 0; half_of_xz < 2; ++half_of_xz) {
    if (piston->mass[4] != 0) h[4] = driven(h[4], rate[0], rate[3] * h[5] + rate[4] * h[2], time / 2);
    if (half_of_xz == 1) break;
    if (piston->mass[5] != 0) h[5] = driven(h[5], rate[1], rate[5] * h[2], time);
    if (piston->mass[3] != 0) h[3] = driven(h[3], rate[0], rate[3] * h[1], time);
  }
}

// Advances the box by half a step, and stores how the atoms follow. As in LAMMPS, the tilts see the edges' lengths as
// they were before it.
DEVICE void advance_box(LOCAL Piston* piston, LOCAL BoxChange* change, const accum time, const Scene scene) {
  const BoxBounds before = *scene.box;
  BoxBounds after = before;
  accum h[6];
  find_edges(h, &before);
  EACH(k, 6) piston->strain[k] += time * piston->strain_rate[k];
  if (piston->is_triclinic) advance_tilts(h, piston, time / 2);
  EACH(axis, 3) {
    if (piston->mass[axis] == 0) continue;
    const accum factor = growth(time * piston->strain_rate[axis]);
    dilate(&after, axis, to_coord(piston->fixed_point[axis]), factor);
    EACH(tilt, 3) h[3 + tilt] *= axis == (tilt == 0 ? 1 : 2) && (piston->scaled_tilts >> tilt & 1) ? factor : 1;
  }
  if (piston->is_triclinic) advance_tilts(h, piston, time / 2);
  if (fmax(fabs(h[3]), fabs(h[4])) > ACCUM(1.5) * h[0] || fabs(h[5]) > ACCUM(1.5) * h[1])
    raise_fault_ahead(scene.faults, 1, FAULT_TILTED_TOO_FAR, 0);
  EACH(tilt, 3) after.tilt[tilt] = to_coord(h[3 + tilt]);
  find_change(change, &before, &after);
  *scene.box = after;
}

// Does both halves of advance_box for a box that has no tilts and gets none, which is much quicker.
DEVICE void advance_upright_box(LOCAL NoseHooverScalars* state, const Scene scene) {
  LOCAL Piston* piston = &state->piston;
  const accum time = state->half_step;
  BoxBounds box = *scene.box;
  BoxChange change;
  EACH(k, 6) piston->strain[k] += 2 * time * piston->strain_rate[k], change.matrix[k] = 0;
  EACH(axis, 3) {
    change.origin[axis] = to_coord(piston->fixed_point[axis]), change.shift[axis] = 0;
    if (piston->mass[axis] == 0) continue;
    change.matrix[axis] = gain(time * piston->strain_rate[axis]);
    EACH(k, 2) dilate(&box, axis, change.origin[axis], 1 + change.matrix[axis]);
  }
  EACH(k, 2) state->changes[k] = change;
  *scene.box = box;
}

// Starts initial_integrate, on two threads. The sums, if there are any, are as for take_kinetic_sums.
DEVICE void start_chains(const StartChains p, LOCAL NoseHooverScalars* state, const Scene scene) {
  if (local_index() == 0 && p.has_sums) take_kinetic_sums(state, scene.sums);
  if (local_index() == 0 && state->thermostat.links > 0) {
    // The masses follow the target, which keeps the chain's period.
    LOCAL Chain* chain = &state->thermostat;
    state->target = ramp(state->start, state->stop, p.run, scene);
    const accum mass = state->gauge.boltzmann * state->target * state->period_squared, inverse = inverse_of(mass);
    const accum first = state->gauge.degrees_of_freedom * mass;
#pragma unroll 1
    for (int link = 1; link < chain->links; ++link) chain->mass[link] = mass, chain->inverse_mass[link] = inverse;
    chain->mass[0] = first, chain->inverse_mass[0] = inverse_of(first);
  }
  advance_chains(state, &state->initial_factor);
}

// The sums of these two are the virial of the rigid bodies: of a whole step, and of the first half of the next one,
// which takes its place.
DEVICE void take_virial_of_bodies(LOCAL NoseHooverScalars* state, const Scene scene) {
  EACH(k, 6) state->virial_of_bodies[k] = scene.sums[k];
}
DEVICE void replace_virial_of_bodies(LOCAL NoseHooverScalars* state, const Scene scene) {
  EACH(k, 6) state->virial[k] += scene.sums[k] - state->virial_of_bodies[k];
  take_virial_of_bodies(state, scene);
}

// Does the rest of initial_integrate under a barostat.
DEVICE void start_piston(const StartPiston p, LOCAL NoseHooverScalars* state, const Scene scene) {
  const BoxBounds box = *scene.box;
  accum edges[6];
  find_edges(edges, &box);
  measure(state);
  state->piston.temperature = state->target;
  aim_piston(state, p.run, edges, scene);
  kick_piston(state, edges, scene.faults, 1);
  find_velocity_map(state);
  if (!state->piston.is_triclinic && edges[3] == 0 && edges[4] == 0 && edges[5] == 0) {
    advance_upright_box(state, scene);
    return;
  }
#pragma unroll 1
  for (int k = 0; k < 2; ++k) advance_box(&state->piston, state->changes + k, state->half_step, scene);
}

// Starts final_integrate. The sums are as for take_kinetic_sums.
DEVICE void take_temperature(LOCAL NoseHooverScalars* state, const Scene scene) {
  take_kinetic_sums(state, scene.sums);
  measure(state);
  state->temperature = temperature_of(&state->gauge, state->measured);
}

// Without a barostat the sums are of m v^2, which stands in for xx. The other components stay 0.
DEVICE void take_temperature_from_trace(LOCAL NoseHooverScalars* state, const Scene scene) {
  const accum moved = scene.sums[state->has_still_atoms ? 1 : 0];
  state->moved[0] = moved, state->still[0] = scene.sums[0] - moved, state->measured[0] = scene.sums[0];
  state->temperature = temperature_of(&state->gauge, state->measured);
}

// Goes on with it under a barostat. The sums are the virial.
DEVICE void finish_piston(LOCAL NoseHooverScalars* state, const Scene scene) {
  EACH(k, 6) state->virial[k] = scene.sums[k];
  const BoxBounds box = *scene.box;
  accum edges[6];
  find_edges(edges, &box);
  kick_piston(state, edges, scene.faults, 0);
}

// Ends it, on two threads.
DEVICE void finish_chains(LOCAL NoseHooverScalars* state, const Scene scene) {
  advance_chains(state, &state->final_factor);
}
