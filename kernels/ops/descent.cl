// The vector work of minimizers. `direction` and `old_forces` are in the host's order.
#pragma once

SHARED_STRUCT(MoveAlong) { accum distance; };
SHARED_STRUCT(UpdateDirection) { accum memory; };
SHARED_STRUCT(FireMix) { accum of_velocity, of_force; };

#ifdef DEVICE

DEVICE void move_along(const MoveAlong p, Atom* atom, GLOBAL accum* direction) {
  atom->position = moved_by(atom->position, p.distance, *own_vector(atom, direction));
}

DEVICE void update_direction(const UpdateDirection p, Atom* atom, GLOBAL accum* direction) {
  GLOBAL accum3* own = own_vector(atom, direction);
  *own = p.memory != 0 ? add_scaled(atom->force, p.memory, *own) : atom->force;
}

DEVICE void keep_force(Atom* atom, GLOBAL accum* old_forces) { *own_vector(atom, old_forces) = atom->force; }

DEVICE void sum_force_along(Atom* atom, accum* sums, GLOBAL accum* vectors) {
  sums[0] = dot_product(atom->force, *own_vector(atom, vectors));
}

DEVICE void find_largest_component(Atom* atom, accum* maxima, GLOBAL accum* vectors) {
  maxima[0] = largest_component(*own_vector(atom, vectors));
}

DEVICE void sum_force_squared(Atom* atom, accum* sums) { sums[0] = squared_length(atom->force); }

// Both squared: the largest force, then the largest component of any.
DEVICE void find_largest_force(Atom* atom, accum* maxima) {
  maxima[0] = squared_length(atom->force);
  maxima[1] = largest_component(atom->force) * largest_component(atom->force);
}

// Velocity times force, then velocity squared.
DEVICE void sum_alignment(Atom* atom, accum* sums) {
  sums[0] = dot_product(atom->velocity, atom->force);
  sums[1] = squared_length(atom->velocity);
}

DEVICE void find_fastest(Atom* atom, accum* maxima) { maxima[0] = largest_component(atom->velocity); }

DEVICE void fire_mix(const FireMix p, Atom* atom) {
  atom->velocity = add_scaled(scaled(p.of_velocity, atom->velocity), p.of_force, atom->force);
}

#endif
