// Operations that pull atoms towards a point. The equations are in lib/ops/pulling.h.
#pragma once

SHARED_STRUCT(DragToPoint) {
  coord point[3];
  accum force, reach;
  int axes;
};

SHARED_STRUCT(SumGyration) { coord origin[3]; };

// The results of sum_gyration lie at `offset` in the Status. `mass` is 0 if it is to be taken from those.
SHARED_STRUCT(RestrainGyration) {
  coord origin[3];
  accum stiffness, radius, mass;
  int offset;
};

#ifdef DEVICE

// Adds the force, and sums it.
DEVICE void drag_to_point(const DragToPoint p, Atom* atom, accum* sums) {
  const coord3 point = COORD3_OF(p.point), x = atom->position;
  const coord3 seen = make_coord3(p.axes & 1 ? x.x : point.x, p.axes & 2 ? x.y : point.y, p.axes & 4 ? x.z : point.z);
  const accum3 offset = nearest_displacement(point, seen, BOX_OF(atom->status)->periods);
  const accum distance = sqrt(squared_length(offset));
  if (!(distance > p.reach)) return;
  const accum3 pull = scaled(-p.force / distance, offset);
  atom->force = add_scaled(atom->force, 1, pull);
  put_vector(sums, pull);
}

// Sums m r, then m, then m r^2. The arm r is measured from `origin`, in length units.
DEVICE void sum_gyration(const SumGyration p, Atom* atom, accum* sums) {
  const accum3 arm = scaled(1 / LENGTH_UNIT, displacement(COORD3_OF(p.origin), atom->unwrapped));
  put_vector(sums, scaled(atom->mass, arm));
  sums[3] = atom->mass, sums[4] = atom->mass * squared_length(arm);
}

DEVICE void restrain_gyration(const RestrainGyration p, Atom* atom) {
  GLOBAL const accum* sums = SCALARS_AT(const accum, atom->status, p.offset);
  const accum mass = p.mass > 0 ? p.mass : sums[3], present = sums[3] / mass;
  const coord3 origin = COORD3_OF(p.origin);
  const accum3 moment = scaled(1 / mass, ACCUM3_OF(sums));
  // LAMMPS divides by the mass of the set-up even after the group has lost atoms, and measures from 0.
  const accum3 center = add_scaled(moment, (present - 1) / LENGTH_UNIT, displacement(make_coord3(0, 0, 0), origin));
  const accum radius =
      LENGTH_UNIT * sqrt(sums[4] / mass - 2 * dot_product(center, moment) + present * squared_length(center));
  const accum3 arm = add_scaled(displacement(origin, atom->unwrapped), -LENGTH_UNIT, center);
  atom->force = add_scaled(atom->force, -2 * p.stiffness * (1 - p.radius / radius) * (atom->mass / mass), arm);
}

#endif
