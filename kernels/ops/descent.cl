// The per-atom vector operations of the minimizers. Their arrays, such as `direction`, are in the host's order.
#pragma once

SHARED_STRUCT(MoveAlong) { accum distance; };
SHARED_STRUCT(UpdateDirection) { accum beta; };
SHARED_STRUCT(FireMix) { accum of_velocity, of_force; };

#ifdef DEVICE

// Moves the atom along the search direction h: x += distance h.
DEVICE void move_along(const MoveAlong p, Atom* atom, GLOBAL accum* direction) {
  atom->position = moved_by(atom->position, p.distance, *own_vector(atom, direction));
}

// Sets the search direction: h = f + beta h. The old h is not used if beta is 0, so it may be undefined.
DEVICE void update_direction(const UpdateDirection p, Atom* atom, GLOBAL accum* direction) {
  GLOBAL accum3* own = own_vector(atom, direction);
  *own = p.beta != 0 ? add_scaled(atom->force, p.beta, *own) : atom->force;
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

// Mixes the force into the velocity, as FIRE does: v = of_velocity v + of_force f.
DEVICE void fire_mix(const FireMix p, Atom* atom) {
  atom->velocity = add_scaled(scaled(p.of_velocity, atom->velocity), p.of_force, atom->force);
}

#endif
