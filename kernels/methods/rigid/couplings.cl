// The scalar side of fix rigid/nvt, rigid/npt and rigid/nph, as operations on scalars. The equations are in
// lib/methods/rigid/body_thermostat.h.
#include "kernels/methods/gauge.h"
#include "kernels/methods/growth.h"
#include "kernels/methods/rigid/records.h"

// Returns a link's velocity after it has been pushed for half of `time`, while the next link's velocity damps it.
// LAMMPS gives the piston's chain only half of that damping.
DEVICE accum pushed_link(const accum velocity, const accum acceleration, const accum next, const accum time,
                         const accum share_of_damping) {
  const accum exponent = time / 4 * next, damping = growth(-share_of_damping * exponent);
  return damping * (damping * velocity + time / 2 * acceleration * sinh_over_argument(exponent));
}

// Advances a chain by a step. `excess` says by how much twice the kinetic energy of what it acts on is too high.
DEVICE void advance_body_chain(LOCAL BodyChain* chain, LOCAL const BodyCouplings* state, const accum excess,
                               const accum thermal_energy, const bool is_pistons) {
  const int last = chain->links - 1;
  const accum mass = thermal_energy * chain->period_squared, per_mass = 1 / mass, share = is_pistons ? ACCUM(0.5) : 1;
#pragma unroll 1
  for (int link = 0; link <= last; ++link) {
    chain->mass[link] = link == 0 ? chain->weight * mass : mass;
    if (link == 0 || !is_pistons) continue;
    const accum before = chain->velocity[link - 1];
    chain->acceleration[link] = (chain->mass[link - 1] * before * before - thermal_energy) * per_mass;
  }
  chain->acceleration[0] = excess / chain->mass[0];
#pragma unroll 1
  for (int step = 0; step < state->loops * state->part_count; ++step) {
    const accum time = state->parts[step % state->part_count];
    accum velocity = chain->velocity[last] += time / 2 * chain->acceleration[last];
#pragma unroll 1
    for (int link = last; link >= 0; --link) {
      if (link < last) velocity = pushed_link(chain->velocity[link], chain->acceleration[link], velocity, time, share);
      chain->velocity[link] = velocity;
      chain->position[link] += time * velocity;
    }
#pragma unroll 1
    for (int link = 0; link < last; ++link) {
      velocity = pushed_link(chain->velocity[link], chain->acceleration[link], chain->velocity[link + 1], time, share);
      chain->velocity[link] = velocity;
      chain->acceleration[link + 1] = (chain->mass[link] * velocity * velocity - thermal_energy) * per_mass;
    }
    chain->velocity[last] += time / 2 * chain->acceleration[last];
  }
}

DEVICE void take_body_motion(LOCAL BodyCouplings* state, const Scene scene) {
  state->motion[0] = scene.sums[0], state->motion[1] = scene.sums[1];
}

// Advances the chains side by side, with a thread for each.
DEVICE void advance_body_chains(const AdvanceBodyChains p, LOCAL BodyCouplings* state, const Scene scene) {
  LOCAL BodyChain* chain = state->chains + local_index();
  const bool is_pistons = local_index() == PISTON_CHAIN;
  const accum target = ramp(state->start, state->stop, p.run, scene), thermal_energy = state->gauge.boltzmann * target;
  accum excess = -thermal_energy;
  if (is_pistons) {
    state->target = target;
    EACH(axis, 3) {
      if (state->period_squared[axis] == 0) continue;
      state->piston_mass[axis] =
          (state->degrees_of_freedom + state->gauge.dimensions) * thermal_energy * state->period_squared[axis];
      excess += state->piston_mass[axis] * state->strain_rate[axis] * state->strain_rate[axis] / state->controlled_axes;
    }
  } else {
    excess = state->gauge.energy_unit * state->motion[local_index()] - chain->weight * thermal_energy;
  }
  if (chain->links > 0) advance_body_chain(chain, state, excess, thermal_energy, is_pistons);
}

// Scales the box about its center, in two halves.
DEVICE void dilate_with_bodies(LOCAL BodyCouplings* state, const Scene scene) {
  BoxBounds box = *scene.box;
  EACH(part, 2) {
    const BoxBounds before = box;
    EACH(axis, 3) {
      const accum strain = state->half_step * state->strain_rate[axis];
      state->strain[axis] += strain;
      if (state->period_squared[axis] != 0) dilate(&box, axis, (box.low[axis] + box.high[axis]) / 2, growth(strain));
      if (part == 0) state->halfway.length[axis] = box.high[axis] - box.low[axis];
    }
    find_change(&state->changes[part], &before, &box);
  }
  *scene.box = box;
}

// Pushes the piston for half a step. Unless the pressure is given, the sums are those of m v v and of the virial.
DEVICE void push_body_piston(const PushBodyPiston p, LOCAL BodyCouplings* state, const Scene scene) {
  const BoxBounds box = *scene.box;
  accum edges[6], pressure[6] = {p.pressure[0], p.pressure[1], p.pressure[2], 0, 0, 0};
  find_edges(edges, &box);
  const accum volume = volume_of(&state->gauge, edges);
  if (!p.has_pressure) {
    EACH(k, 6) state->measured[k] = scene.sums[k];
    find_pressure(pressure, &state->gauge, state->measured, scene.sums + 6, volume);
  }
  accum wanted = 0;
  EACH(axis, 3) {
    state->pressure[axis] = pressure[axis];
    if (state->period_squared[axis] == 0) continue;
    state->pressure_target[axis] = ramp(state->pressure_start[axis], state->pressure_stop[axis], p.run, scene);
    wanted += state->pressure_target[axis];
  }
  state->hydrostatic_target = wanted /= state->controlled_axes;
  if (state->degrees_of_freedom == 0) return;

  const accum mtk_force = (state->motion[0] + state->motion[1]) * state->gauge.energy_unit / state->degrees_of_freedom;
  const accum damping = growth(-state->half_step * state->chains[PISTON_CHAIN].velocity[0]);
  accum rates = 0;
  EACH(axis, 3) {
    if (state->period_squared[axis] == 0) continue;
    const accum force = (pressure[axis] - wanted) * volume / state->gauge.pressure_unit + mtk_force;
    state->strain_rate[axis] =
        damping * (state->strain_rate[axis] + state->half_step * force / state->piston_mass[axis]);
    rates += state->strain_rate[axis];
  }
  state->mtk_rate = rates / state->degrees_of_freedom;
}
