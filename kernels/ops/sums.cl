// Sums and maxima over atoms. Symmetric tensors are xx, yy, zz, xy, xz, yz.
#pragma once

SHARED_STRUCT(SumMassMoment) { coord origin[3]; };
SHARED_STRUCT(SumRotation) { coord center[3]; };

SHARED_STRUCT(FindExtents) {
  coord low[3];
  accum xy_slope, xz_slope, yz_slope;
};

SHARED_STRUCT(FindTimestep) {
  accum distance, energy;
  // Multiplied by force over mass, this gives the acceleration.
  accum acceleration_unit;
};

#ifdef DEVICE

DEVICE void count_atoms(Atom* atom, accum* sums) { sums[0] = 1; }
DEVICE void sum_force(Atom* atom, accum* sums) { put_vector(sums, atom->force); }
DEVICE void sum_kinetic_tensor(Atom* atom, accum* sums) { put_square(sums, atom->mass, thermal_velocity(atom)); }
DEVICE void sum_kinetic_trace(Atom* atom, accum* sums) {
  sums[0] = atom->mass * squared_length(thermal_velocity(atom));
}

DEVICE void sum_force_moment(Atom* atom, accum* sums) {
  const accum3 x = displacement(make_coord3(0, 0, 0), atom->position), f = atom->force;
  sums[0] = x.x * f.x, sums[1] = x.y * f.y, sums[2] = x.z * f.z;
  sums[3] = x.x * f.y, sums[4] = x.x * f.z, sums[5] = x.y * f.z;
}

// Sums the dot product of the velocity with the atom's row of `forces`.
DEVICE void sum_power(Atom* atom, accum* sums, GLOBAL accum* forces) {
  sums[0] = dot_product(*own_vector(atom, forces), atom->velocity);
}

DEVICE void sum_momentum(Atom* atom, accum* sums) { put_vector(sums, scaled(atom->mass, atom->velocity)); }

// Sums m (x - origin), with the unwrapped position in length units, then the mass.
DEVICE void sum_mass_moment(const SumMassMoment p, Atom* atom, accum* sums) {
  put_vector(sums, scaled(atom->mass / LENGTH_UNIT, displacement(COORD3_OF(p.origin), atom->unwrapped)));
  sums[3] = atom->mass;
}

// Sums the angular momentum, then m r r. The arm r is measured from `center`, in length units.
DEVICE void sum_rotation(const SumRotation p, Atom* atom, accum* sums) {
  const accum3 arm = scaled(1 / LENGTH_UNIT, displacement(COORD3_OF(p.center), atom->unwrapped));
  put_vector(sums, scaled(atom->mass, cross_product(arm, atom->velocity)));
  put_square(sums + 3, atom->mass, arm);
}

// Finds how far atoms reach from `low` along the box's three edges: upwards, then downwards.
DEVICE void find_extents(const FindExtents p, Atom* atom, accum* maxima) {
  accum3 d = displacement(COORD3_OF(p.low), atom->position);
  d.y -= p.yz_slope * d.z;
  d.x -= p.xy_slope * d.y + p.xz_slope * d.z;
  put_vector(maxima, d);
  put_vector(maxima + 3, scaled(-1, d));
}

// Finds the longest timestep in which no atom moves further than `distance`, or gains more than `energy` if that is
// set. The result is negated, so that a maximum finds the shortest.
DEVICE void find_timestep(const FindTimestep p, Atom* atom, accum* maxima) {
  const accum3 acceleration = scaled(p.acceleration_unit / atom->mass, atom->force);
  const accum speed = sqrt(squared_length(atom->velocity)), acceleration_norm = sqrt(squared_length(acceleration));
  if (speed == 0 && acceleration_norm == 0) return;
  accum step = fmin(p.distance / speed, sqrt(2 * p.distance / acceleration_norm));
  if (p.energy > 0) step = fmin(step, p.energy / (speed * sqrt(squared_length(atom->force))));
  const accum travel = step * sqrt(squared_length(add_scaled(atom->velocity, step / 2, acceleration)));
  maxima[0] = travel > p.distance ? -step * (p.distance / travel) : -step;
}

#endif
