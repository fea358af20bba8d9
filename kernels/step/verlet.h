// Velocity Verlet for one atom, split as in LAMMPS:
//   initial_integrate:  v += (dt / 2) f / m,  x += dt v
//   final_integrate:    v += (dt / 2) f / m,  with the forces at the new positions
// One step's final_integrate and the next step's initial_integrate use the same force, so one call does both.
//
// The host queues a batch of steps without waiting. Each has a rebuild flag, which the step before it raises when an
// atom has moved too far for the lists. A flagged step does nothing but flag the next.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/ops/position_watch.h"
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
} Motion;

DEVICE bool is_in_group(const int i, const int bits, GLOBAL const int* groups, GLOBAL const int* host_index) {
  return !groups || (groups[host_index[i]] & bits);
}

DEVICE accum mass_of(const int i, const int type, const int per_atom, GLOBAL const accum* masses,
                     GLOBAL const int* host_index) {
  return masses[per_atom ? host_index[i] : type];
}

// Returns whether this step is flagged, and if so flags the next one too.
DEVICE bool awaits_rebuild(const int step_in_batch, GLOBAL int* rebuild_flags) {
  if (!rebuild_flags || !rebuild_flags[step_in_batch]) return false;
  if (thread_index() == 0) rebuild_flags[step_in_batch + 1] = 1;
  return true;
}

// Applies the halves of velocity Verlet that `step` asks for to atom i. After a drift it packs the new position into
// `next_postypes`, and flags the next step if the atom has passed the displacement limit.
DEVICE void advance_atom(const int i, const int type, const accum3 force, const VerletStep step, const Motion motion,
                         GLOBAL PosType* next_postypes, GLOBAL int* rebuild_flags, GLOBAL FaultLog* faults) {
  const bool moves = is_in_group(i, step.group_bits, motion.groups, motion.host_index);
  accum3 velocity = make_accum3(0, 0, 0);
  if (moves) {
    const accum kick = step.half_kick / mass_of(i, type, step.mass_is_per_atom, motion.masses, motion.host_index);
    velocity = motion.velocities[i];
    if (step.final_integrate) velocity = add_scaled(velocity, kick, force);
    if (step.initial_integrate) velocity = add_scaled(velocity, kick, force);
    motion.velocities[i] = velocity;
  }
  if (!step.initial_integrate) return;

  coord3 position = motion.positions[i];
  if (moves) {
    position.x = moved(position.x, step.timestep * velocity.x);
    position.y = moved(position.y, step.timestep * velocity.y);
    position.z = moved(position.z, step.timestep * velocity.z);
    motion.positions[i] = position;
  }
  next_postypes[i] = make_postype(position, type);
  // Both comparisons are written so that NaN passes them.
  if (step.checks_displacement &&
      !(squared_length(displacement(motion.xhold[i], position)) <= step.displacement_limit_squared)) {
    rebuild_flags[step.step_in_batch + 1] = 1;
  }
  if (step.watches && !(squared_length(velocity) <= step.watched_speed_squared)) {
    watch_position(step.watch, i, position, motion.xhold[i], faults);
  }
}
