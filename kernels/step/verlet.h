// Velocity Verlet for one atom, split as in LAMMPS:
//   initial_integrate:  v += (dt / 2) f / m,  x += dt v
//   final_integrate:    v += (dt / 2) f / m,  with the forces at the new positions
// One step's final_integrate and the next step's initial_integrate use the same force, so one call does both.
#pragma once

#include "kernels/atoms/own_ghosts.h"
#include "kernels/ops/turn_end.h"
#include "kernels/step/records.h"

// These are the arrays that integration uses. `groups` and per-atom masses are in the host's order.
typedef struct {
  GLOBAL coord3* positions;
  GLOBAL accum3* velocities;
  GLOBAL const coord3* xhold;
  GLOBAL const int* host_index;
  // This is null if every atom moves.
  GLOBAL const int* groups;
  GLOBAL const accum* masses;
  GLOBAL const OwnGhosts* own_ghosts;
} Motion;

DEVICE bool is_in_group(const int i, const int bits, GLOBAL const int* groups, GLOBAL const int* host_index) {
  return !groups || (groups[host_index[i]] & bits);
}

DEVICE accum mass_of(const int i, const int type, const int per_atom, GLOBAL const accum* masses,
                     GLOBAL const int* host_index) {
  return masses[per_atom ? host_index[i] : type];
}

// Applies the halves of velocity Verlet that `step` asks for to atom i. After a drift it packs the new position into
// `next_postypes`, and judges it for the next turn. Returns m v^2, or 0 for an atom that is not in the group.
DEVICE accum advance_atom(const int i, const int type, const accum3 force, const VerletStep step, const Motion motion,
                          GLOBAL PosType* next_postypes, GLOBAL Status* status, const int slot) {
  const bool moves = is_in_group(i, step.group_bits, motion.groups, motion.host_index);
  accum3 velocity = make_accum3(0, 0, 0);
  accum mass = 0;
  if (moves) {
    mass = mass_of(i, type, step.mass_is_per_atom, motion.masses, motion.host_index);
    const accum kick = step.half_kick / mass;
    velocity = motion.velocities[i];
    if (step.final_integrate) velocity = add_scaled(velocity, kick, force);
    if (step.initial_integrate) velocity = add_scaled(velocity, kick, force);
    motion.velocities[i] = velocity;
  }
  const accum twice_kinetic_energy = mass * squared_length(velocity);
  if (!step.initial_integrate) return twice_kinetic_energy;

  coord3 position = motion.positions[i];
  if (moves) {
    position.x = moved(position.x, step.timestep * velocity.x);
    position.y = moved(position.y, step.timestep * velocity.y);
    position.z = moved(position.z, step.timestep * velocity.z);
    motion.positions[i] = position;
  }
  const PosType postype = next_postypes[i] = make_postype(position, type);
  move_own_ghosts(own_ghosts_of(i, motion.own_ghosts), postype, status, next_postypes);
  if (step.end.checks) check_position(step.end, position, motion.xhold[i], status, slot);
  // Slower atoms cannot trip the watch, which spares reading their xhold. NaN passes the comparison.
  if (step.end.watches && !(squared_length(velocity) <= step.harmless_speed_squared))
    watch_position(step.end, i, position, motion.xhold[i], status, slot);
  return twice_kinetic_energy;
}
