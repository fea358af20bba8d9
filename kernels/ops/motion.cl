// Operations that change positions and velocities. Matrices are upper triangular, as xx, yy, zz, xy, xz, yz.
#pragma once

SHARED_STRUCT(Kick) { accum time; };
SHARED_STRUCT(Drift) { accum time; };
SHARED_STRUCT(LimitSpeed) { accum squared; };
SHARED_STRUCT(ScaleVelocity) { accum factor; };
SHARED_STRUCT(MapVelocity) { accum matrix[6]; };
SHARED_STRUCT(AddMappedBias) { accum matrix[6]; };
SHARED_STRUCT(AddVelocity) { accum velocity[3]; };
SHARED_STRUCT(Translate) { accum shift[3]; };

// These five say where in the Status an operation finds what an operation on scalars has left for it.
SHARED_STRUCT(KickBy) { int offset; };
SHARED_STRUCT(DriftBy) { int offset; };
SHARED_STRUCT(ScaleVelocityBy) { int offset; };
SHARED_STRUCT(MapVelocityBy) { int offset; };
SHARED_STRUCT(FollowBoxChange) { int offset; };

SHARED_STRUCT(Strain) {
  coord origin[3];
  accum matrix[6];
};

// Each of the six numbers of position and velocity changes by its row of `change` times (x - origin, v, 1).
SHARED_STRUCT(MapPhase) {
  coord origin[3];
  accum change[6][7];
};

SHARED_STRUCT(AddRotation) {
  coord center[3];
  accum angular_velocity[3];
};

#ifdef DEVICE

// Applies the image flags to the position, and leaves the result in `unwrapped`.
DEVICE void unwrap(Atom* atom) {
  atom->unwrapped = shifted(atom->position, atom->image, BOX_OF(atom->status)->periods.lattice);
}

// Advances the velocity: v += time f / m.
DEVICE void kick(const Kick p, Atom* atom) {
  atom->velocity = add_scaled(atom->velocity, p.time / atom->mass, atom->force);
}

// Advances the position: x += time v.
DEVICE void drift(const Drift p, Atom* atom) { atom->position = moved_by(atom->position, p.time, atom->velocity); }

// Slows an atom that is faster than the limit down to it, and counts that in the int at `counter`.
DEVICE void limit_speed(const LimitSpeed p, Atom* atom, GLOBAL accum* counter) {
  const accum squared = squared_length(atom->velocity);
  if (squared > p.squared) {
    atom->velocity = scaled(sqrt(p.squared / squared), atom->velocity);
    atomic_add((GLOBAL int*)counter, 1);
  }
}

// Scales the thermal velocity: v = bias + factor (v - bias).
DEVICE void scale_velocity(const ScaleVelocity p, Atom* atom) {
  atom->velocity = add_scaled(atom->bias, p.factor, thermal_velocity(atom));
}

// Applies a matrix to the thermal velocity: v = bias + M (v - bias).
DEVICE void map_velocity(const MapVelocity p, Atom* atom) {
  const accum3 thermal = thermal_velocity(atom);
  atom->velocity = add_scaled(atom->bias, 1, BOX_MATRIX_TIMES(p.matrix, thermal));
}

DEVICE void kick_by(const KickBy p, Atom* atom) { kick(*SCALARS_AT(const Kick, atom->status, p.offset), atom); }
DEVICE void drift_by(const DriftBy p, Atom* atom) { drift(*SCALARS_AT(const Drift, atom->status, p.offset), atom); }

DEVICE void scale_velocity_by(const ScaleVelocityBy p, Atom* atom) {
  scale_velocity(*SCALARS_AT(const ScaleVelocity, atom->status, p.offset), atom);
}

DEVICE void map_velocity_by(const MapVelocityBy p, Atom* atom) {
  map_velocity(*SCALARS_AT(const MapVelocity, atom->status, p.offset), atom);
}

// Adds the bias, times a matrix, to the velocity: v += M bias.
DEVICE void add_mapped_bias(const AddMappedBias p, Atom* atom) {
  atom->velocity = add_scaled(atom->velocity, 1, BOX_MATRIX_TIMES(p.matrix, atom->bias));
}

// Applies an affine map to position and velocity together.
DEVICE void map_phase(const MapPhase p, Atom* atom) {
  const accum3 x = displacement(COORD3_OF(p.origin), atom->position), v = atom->velocity;
  accum by[6];
#pragma unroll
  for (int k = 0; k < 6; ++k) {
    by[k] = dot_product(ACCUM3_OF(p.change[k]), x) +
            dot_product(make_accum3(p.change[k][3], p.change[k][4], p.change[k][5]), v) + p.change[k][6];
  }
  atom->position = moved_by(atom->position, 1, make_accum3(by[0], by[1], by[2]));
  atom->velocity = add_scaled(v, 1, make_accum3(by[3], by[4], by[5]));
}

DEVICE void add_velocity(const AddVelocity p, Atom* atom) {
  atom->velocity = add_scaled(atom->velocity, 1, ACCUM3_OF(p.velocity));
}

// Adds the velocity of a rigid rotation, omega cross (x - center), at the unwrapped position.
DEVICE void add_rotation(const AddRotation p, Atom* atom) {
  const accum3 arm = displacement(COORD3_OF(p.center), atom->unwrapped);
  atom->velocity = add_scaled(atom->velocity, 1, cross_product(ACCUM3_OF(p.angular_velocity), arm));
}

DEVICE void translate(const Translate p, Atom* atom) {
  atom->position = moved_by(atom->position, 1, ACCUM3_OF(p.shift));
}

// Deforms the position: x += M (x - origin). M gives the change, not the new position, so that a float suffices.
DEVICE void strain(const Strain p, Atom* atom) {
  const accum3 d = displacement(COORD3_OF(p.origin), atom->position);
  atom->position = moved_by(atom->position, 1, BOX_MATRIX_TIMES(p.matrix, d));
}

// Moves the atom as a BoxChange says.
DEVICE void follow_box_change(const FollowBoxChange p, Atom* atom) {
  atom->position = with_box(atom->position, *SCALARS_AT(const BoxChange, atom->status, p.offset));
}

// Zeroes the z components of velocity and force, for a 2d simulation.
DEVICE void flatten(Atom* atom) { atom->velocity.z = atom->force.z = 0; }

#endif
