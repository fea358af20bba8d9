// The operations of the Langevin thermostat, whose equations are in lib/ops/baths/langevin.h. Their table has a factor
// on 1 / damp for each type.
#pragma once

SHARED_STRUCT(ScaleNoise) {
  // Multiplied by the square root of the mass, this turns random numbers into forces.
  accum amplitude;
  int spares_biased_axes;
};

// Multiplied by mass and velocity, `friction` gives the drag force. The sums of the random forces, and their number,
// lie at `sums_offset` in the Status, unless that is negative.
SHARED_STRUCT(Langevin) {
  accum friction;
  int sums_offset;
};

// These two are as for the forces, with a moment of inertia for the mass.
SHARED_STRUCT(LangevinSphere) { accum friction, amplitude; };
SHARED_STRUCT(LangevinEllipsoid) { accum friction, amplitude; };

#ifdef DEVICE

#include "kernels/ops/rotation.cl"

// Turns the atom's random numbers into its random force.
DEVICE void scale_noise(const ScaleNoise p, Atom* atom, GLOBAL accum* coupling_of_type) {
  const accum3 noise = scaled(p.amplitude * sqrt(atom->mass * coupling_of_type[atom->type]), atom->noise);
  const accum3 thermal = thermal_velocity(atom);
  const int at_rest = (thermal.x == 0) | (thermal.y == 0) << 1 | (thermal.z == 0) << 2;
  atom->noise = on_axes(p.spares_biased_axes ? at_rest : 0, make_accum3(0, 0, 0), noise);
}

DEVICE accum3 mean_noise_at(const Atom* atom, const int offset) {
  if (offset < 0) return make_accum3(0, 0, 0);
  GLOBAL const accum* sums = SCALARS_AT(const accum, atom->status, offset);
  return scaled(1 / sums[3], ACCUM3_OF(sums));
}

// Adds the friction and the random force, less its mean. Afterwards `noise` is the thermostat's whole force.
DEVICE void langevin(const Langevin p, Atom* atom, GLOBAL accum* coupling_of_type) {
  atom->noise = add_scaled(add_scaled(atom->noise, -1, mean_noise_at(atom, p.sums_offset)),
                           -p.friction * atom->mass * coupling_of_type[atom->type], thermal_velocity(atom));
  atom->force = add_scaled(atom->force, 1, atom->noise);
}

DEVICE void keep_noise(Atom* atom, GLOBAL accum* kept) { *own_vector(atom, kept) = atom->noise; }

// The radius stays outside the root, since a float cannot hold m r^2 in every system of units.
DEVICE void langevin_sphere(const LangevinSphere p, Atom* atom, GLOBAL accum* coupling_of_type) {
  const accum weight = ACCUM(0.4) * atom->mass * coupling_of_type[atom->type];
  const accum3 force = add_scaled(scaled(p.amplitude * sqrt(weight), atom->noise), -p.friction * weight,
                                  scaled(atom->radius, atom->omega));
  atom->torque = add_scaled(atom->torque, atom->radius, force);
}

// As in LAMMPS, the body's moments of inertia are paired with the components in the box's frame.
DEVICE void langevin_ellipsoid(const LangevinEllipsoid p, Atom* atom, GLOBAL accum* coupling_of_type) {
  const accum4 q = atom->orientation;
  const accum3 omega = from_body_frame(q, body_omega(atom, q)), inertia = inertia_of(atom->semiaxes), r = atom->noise;
  const accum weight = atom->mass * coupling_of_type[atom->type];
  const accum3 random = make_accum3(sqrt(inertia.x) * r.x, sqrt(inertia.y) * r.y, sqrt(inertia.z) * r.z);
  const accum3 drag = make_accum3(inertia.x * omega.x, inertia.y * omega.y, inertia.z * omega.z);
  atom->torque = add_scaled(add_scaled(atom->torque, p.amplitude * sqrt(weight), random), -p.friction * weight, drag);
}

#endif
