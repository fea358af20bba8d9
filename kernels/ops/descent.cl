// The per-atom vector operations of the minimizers. Their arrays, such as `direction`, are in the host's order.
#pragma once

#include "kernels/ops/descent_records.h"

// Moves the atom along the search direction h: x += distance h.
DEVICE void move_along(const MoveAlong p, Atom* atom, GLOBAL accum* direction) {
  atom->position = moved_by(atom->position, p.distance, *own_vector(atom, direction));
}

// Keeps the position at which a line search starts, and lets it follow an atom that has since been wrapped.
DEVICE void keep_origin(const KeepOrigin p, Atom* atom, GLOBAL accum* origins) {
  GLOBAL coord3* own = (GLOBAL coord3*)origins + atom->host_index;
  const coord3 origin = p.starts_search ? atom->position : *own;
  *own = shifted(origin, nearest_shift(atom->position, origin, p.periods), p.periods.lattice);
}

DEVICE void return_to_origin(Atom* atom, GLOBAL accum* origins) {
  atom->position = ((GLOBAL coord3*)origins)[atom->host_index];
}

// Sets the search direction, h = f + beta h. The old h is not used if beta is 0, so it may be undefined.
DEVICE void update_direction(const UpdateDirection p, Atom* atom, GLOBAL accum* direction) {
  GLOBAL accum3* own = own_vector(atom, direction);
  if (p.is_due) *own = p.beta != 0 ? add_scaled(atom->force, p.beta, *own) : atom->force;
  atom->selected = p.is_due;
}

DEVICE void keep_force(Atom* atom, GLOBAL accum* old_forces) { *own_vector(atom, old_forces) = atom->force; }

// Sums the dot product of the force with the atom's row of `vectors`.
DEVICE void sum_force_along(Atom* atom, accum* sums, GLOBAL accum* vectors) {
  sums[0] = dot_product(atom->force, *own_vector(atom, vectors));
}

// Finds the largest magnitude of any component in `vectors`.
DEVICE void find_largest_component(Atom* atom, accum* maxima, GLOBAL accum* vectors) {
  maxima[0] = largest_component(*own_vector(atom, vectors));
}

DEVICE void sum_force_squared(Atom* atom, accum* sums) { sums[0] = squared_length(atom->force); }

// Finds the square of the largest force on an atom, then the square of the largest component of any force.
DEVICE void find_largest_force(Atom* atom, accum* maxima) {
  maxima[0] = squared_length(atom->force);
  maxima[1] = largest_component(atom->force) * largest_component(atom->force);
}

// Sums v.f, then v.v.
DEVICE void sum_alignment(Atom* atom, accum* sums) {
  sums[0] = dot_product(atom->velocity, atom->force);
  sums[1] = squared_length(atom->velocity);
}

// Finds the largest magnitude of any component of a velocity.
DEVICE void find_fastest(Atom* atom, accum* maxima) { maxima[0] = largest_component(atom->velocity); }

// Finds the largest magnitude of any component of f / m.
DEVICE void find_largest_acceleration(Atom* atom, accum* maxima) {
  maxima[0] = largest_component(atom->force) / atom->mass;
}

// Limits the magnitude of a value. One that is not a number stays so.
DEVICE accum cut_down_to(const accum limit, const accum value) {
  return value > limit ? limit : value < -limit ? -limit : value;
}

// Takes the atom through a step of FIRE, as far as the next forces.
DEVICE void fire_move(const FireMove p, Atom* atom) {
  const accum3 kicked = add_scaled(atom->velocity, p.first_kick / atom->mass, atom->force);
  accum3 mixed = add_scaled(scaled(p.of_velocity, kicked), p.of_force, atom->force);
  if (p.limits_speed) {
    mixed = make_accum3(cut_down_to(p.speed_limit, mixed.x), cut_down_to(p.speed_limit, mixed.y),
                        cut_down_to(p.speed_limit, mixed.z));
  }
  atom->velocity = add_scaled(scaled(p.kept, mixed), p.second_kick / atom->mass, atom->force);
  atom->position = moved_by(moved_by(atom->position, p.time, mixed), p.second_time, atom->velocity);
}

// Kicks the atom with the new forces. After a fault they are computed again, and so must not be applied yet.
DEVICE void fire_kick(const FireKick p, Atom* atom) {
  if (!atom->status->has_faults) atom->velocity = add_scaled(atom->velocity, p.time / atom->mass, atom->force);
}

DEVICE void move_along_by(const MoveAlongBy p, Atom* atom, GLOBAL accum* direction) {
  move_along(*SCALARS_AT(const MoveAlong, atom->status, p.offset), atom, direction);
}

DEVICE void update_direction_by(const UpdateDirectionBy p, Atom* atom, GLOBAL accum* direction) {
  update_direction(*SCALARS_AT(const UpdateDirection, atom->status, p.offset), atom, direction);
}

DEVICE void fire_move_by(const FireMoveBy p, Atom* atom) {
  fire_move(*SCALARS_AT(const FireMove, atom->status, p.offset), atom);
}

DEVICE void fire_kick_by(const FireKickBy p, Atom* atom) {
  fire_kick(*SCALARS_AT(const FireKick, atom->status, p.offset), atom);
}
