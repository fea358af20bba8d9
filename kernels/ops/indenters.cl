// The indenters of fix indent; see lib/ops/indenters.h. Each sums the energy, then the force on the indenter.
#pragma once

// `ignored_axes` has a bit for a cylinder's axis. `outward` is 1 if atoms belong outside, and -1 if inside.
SHARED_STRUCT(IndentRound) {
  coord center[3];
  accum stiffness, radius;
  int ignored_axes, outward;
};

SHARED_STRUCT(IndentCone) {
  coord center[3];
  accum stiffness, half_height, low_radius, high_radius;
  int axis, outward;
};

SHARED_STRUCT(IndentPlane) {
  coord place;
  accum stiffness;
  int axis, inward;
};

#ifdef DEVICE

// Adds the force K depth^2 along `direction`, and sums the energy K depth^3 / 3.
DEVICE void press(accum* sums, Atom* atom, const accum stiffness, const accum depth, const accum3 direction) {
  const accum3 force = scaled(stiffness * depth * depth, direction);
  atom->force = add_scaled(atom->force, 1, force);
  sums[0] = stiffness * depth * depth * depth / 3;
  put_vector(sums + 1, scaled(-1, force));
}

DEVICE void indent_round(const IndentRound p, Atom* atom, accum* sums) {
  const coord3 center = COORD3_OF(p.center), x = atom->position;
  const coord3 across = make_coord3(p.ignored_axes & 1 ? center.x : x.x, p.ignored_axes & 2 ? center.y : x.y,
                                    p.ignored_axes & 4 ? center.z : x.z);
  const accum3 d = nearest_displacement(center, across, BOX_OF(atom->status)->periods);
  const accum r_squared = squared_length(d);
  // Most atoms are spared the root.
  if (p.outward * (p.radius * p.radius - r_squared) <= 0) return;
  const accum r = sqrt(r_squared);
  press(sums, atom, p.stiffness, p.outward * (p.radius - r), scaled(p.outward / r, d));
}

// Returns the squared distance, in a plane, from the point (u, v) to the segment from the origin to (a, b).
DEVICE accum squared_distance_to_segment(const accum u, const accum v, const accum a, const accum b) {
  const accum along = fmin(fmax((u * a + v * b) / (a * a + b * b), ACCUM(0.0)), ACCUM(1.0));
  return (u - along * a) * (u - along * a) + (v - along * b) * (v - along * b);
}

// As in LAMMPS, the force lies along the line through the cone's center, and the energy is negative.
DEVICE void indent_cone(const IndentCone p, Atom* atom, accum* sums) {
  const accum3 d = nearest_displacement(COORD3_OF(p.center), atom->position, BOX_OF(atom->status)->periods);
  const accum radial = sqrt(squared_length(on_axes(1 << p.axis, make_accum3(0, 0, 0), d)));
  const accum height = 2 * p.half_height, rise = component(d, p.axis) + p.half_height;
  const accum flare = p.high_radius - p.low_radius;
  const bool is_inside = rise >= 0 && rise <= height && radial <= p.low_radius + rise * flare / height;
  if (is_inside != (p.outward > 0)) return;
  const accum past_low = fmax(radial - p.low_radius, ACCUM(0.0)), past_high = fmax(radial - p.high_radius, ACCUM(0.0));
  const accum to_ends =
      fmin(past_low * past_low + rise * rise, past_high * past_high + (rise - height) * (rise - height));
  const accum to_side = squared_distance_to_segment(radial - p.low_radius, rise, flare, height);
  press(sums, atom, p.stiffness, -sqrt(fmin(to_ends, to_side)), scaled(p.outward / sqrt(squared_length(d)), d));
}

DEVICE void indent_plane(const IndentPlane p, Atom* atom, accum* sums) {
  const accum depth =
      p.inward * component(displacement(atom->position, make_coord3(p.place, p.place, p.place)), p.axis);
  if (depth > 0) press(sums, atom, p.stiffness, depth, along_axis(p.axis, p.inward));
}

#endif
