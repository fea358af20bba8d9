// The motions of fix move. `origins` holds each atom's unwrapped position at the start, in the host's order.
#pragma once

// Along `placed_axes` the atom is at its origin plus `shift`, and along `driven_axes` it has `velocity`. Along an axis
// that is neither it is kicked, and along one that is not placed it drifts.
SHARED_STRUCT(MoveFromOrigin) {
  coord shift[3];
  accum velocity[3], half_kick, timestep;
  int placed_axes, driven_axes;
};

SHARED_STRUCT(KickAlong) {
  accum half_kick;
  int axes;
};

// The origin is turned about the unit vector `axis` through `pivot`, and then shifted.
SHARED_STRUCT(TurnFromOrigin) {
  coord pivot[3], shift[3];
  accum axis[3], velocity[3], cosine, sine, rate;
};

SHARED_STRUCT(SpinSphere) { accum omega[3]; };

#ifdef DEVICE

// Returns the image of `target` that is nearest to the atom, which has been wrapped since the start.
DEVICE coord3 image_near(const Atom* atom, const coord3 target) {
  const Periods periods = BOX_OF(atom->status)->periods;
  return shifted(target, nearest_shift(atom->position, target, periods), periods.lattice);
}

DEVICE void kick_along(const KickAlong p, Atom* atom) {
  atom->velocity = on_axes(p.axes, add_scaled(atom->velocity, p.half_kick / atom->mass, atom->force), atom->velocity);
}

DEVICE void move_from_origin(const MoveFromOrigin p, Atom* atom, GLOBAL accum* origins) {
  const KickAlong free_axes = {p.half_kick, ~(p.placed_axes | p.driven_axes)};
  kick_along(free_axes, atom);
  atom->velocity = on_axes(p.driven_axes, ACCUM3_OF(p.velocity), atom->velocity);
  const coord3 origin = ((GLOBAL coord3*)origins)[atom->host_index];
  coord3 target = moved_by(atom->position, p.timestep, atom->velocity);
  if (p.placed_axes & 1) target.x = origin.x + p.shift[0];
  if (p.placed_axes & 2) target.y = origin.y + p.shift[1];
  if (p.placed_axes & 4) target.z = origin.z + p.shift[2];
  atom->position = image_near(atom, target);
}

DEVICE void turn_from_origin(const TurnFromOrigin p, Atom* atom, GLOBAL accum* origins) {
  const coord3 origin = ((GLOBAL coord3*)origins)[atom->host_index];
  const accum3 axis = ACCUM3_OF(p.axis), offset = displacement(COORD3_OF(p.pivot), origin);
  const accum3 arm = add_scaled(offset, -dot_product(offset, axis), axis);
  const accum3 turned = add_scaled(scaled(p.cosine, arm), p.sine, cross_product(axis, arm));
  const coord3 carried = make_coord3(origin.x + p.shift[0], origin.y + p.shift[1], origin.z + p.shift[2]);
  atom->velocity = add_scaled(ACCUM3_OF(p.velocity), p.rate, cross_product(axis, turned));
  atom->position = image_near(atom, moved_by(carried, 1, add_scaled(turned, -1, arm)));
}

DEVICE void spin_sphere(const SpinSphere p, Atom* atom) {
  if (atom->radius > 0) atom->omega = ACCUM3_OF(p.omega);
}

#endif
