// The rotational integrators of spheres, dipoles and ellipsoids, as in fix nve/sphere and fix nve/asphere.
#pragma once

// The time is already divided by c, the moment of inertia for a unit mass and radius.
SHARED_STRUCT(KickSphere) { accum time; };
SHARED_STRUCT(KickEllipsoid) { accum time; };
SHARED_STRUCT(TurnDipole) { accum time; };
SHARED_STRUCT(TurnDipoleInSteps) { accum time; };
SHARED_STRUCT(TurnEllipsoid) { accum time; };
SHARED_STRUCT(ScaleOmega) { accum factor; };
SHARED_STRUCT(ScaleAngularMomentum) { accum factor; };

#ifdef DEVICE

#include "kernels/ops/orientation.h"

// Advances a sphere's angular velocity: omega += dt torque / (c m r^2).
DEVICE void kick_sphere(const KickSphere p, Atom* atom) {
  atom->omega = add_scaled(atom->omega, p.time / atom->mass / atom->radius, scaled(1 / atom->radius, atom->torque));
}

// Advances an ellipsoid's angular momentum: L += dt torque.
DEVICE void kick_ellipsoid(const KickEllipsoid p, Atom* atom) {
  atom->angular_momentum = add_scaled(atom->angular_momentum, p.time, atom->torque);
}

DEVICE void scale_omega(const ScaleOmega p, Atom* atom) { atom->omega = scaled(p.factor, atom->omega); }

DEVICE void scale_angular_momentum(const ScaleAngularMomentum p, Atom* atom) {
  atom->angular_momentum = scaled(p.factor, atom->angular_momentum);
}

DEVICE void clear_torque(Atom* atom) { atom->torque = make_accum3(0, 0, 0); }

// Zeroes the x and y components of omega, angular momentum and torque, for a 2d simulation.
DEVICE void flatten_rotation(Atom* atom) {
  atom->omega.x = atom->omega.y = atom->angular_momentum.x = atom->angular_momentum.y = atom->torque.x =
      atom->torque.y = 0;
}

// Returns the unit vector along a dipole, whose fourth number is its length.
DEVICE accum3 direction_of(const accum4 dipole) {
  return make_accum3(dipole.x / dipole.w, dipole.y / dipole.w, dipole.z / dipole.w);
}

DEVICE void point_along(accum4* dipole, const accum3 direction) {
  dipole->x = dipole->w * direction.x, dipole->y = dipole->w * direction.y, dipole->z = dipole->w * direction.z;
}

// Takes an Euler step of d mu / dt = omega cross mu, and then restores the dipole's length.
DEVICE void turn_dipole(const TurnDipole p, Atom* atom) {
  if (!(atom->dipole.w > 0)) return;
  const accum3 before = direction_of(atom->dipole),
               after = add_scaled(before, p.time, cross_product(atom->omega, before));
  point_along(&atom->dipole, scaled(1 / sqrt(squared_length(after)), after));
}

// Rotates the body about its third axis by `angle`, a, in Cayley's form:
//   sin = a / (1 + a^2 / 4),  cos = (1 - a^2 / 4) / (1 + a^2 / 4)
// As in LAMMPS, the components of omega turn the same way as the axes.
DEVICE void turn_about(const accum angle, accum3* first_axis, accum3* second_axis, accum* first_omega,
                       accum* second_omega) {
  const accum sine = angle / (1 + angle * angle / 4), cosine = 1 - sine * angle / 2, omega = *first_omega;
  const accum3 axis = *first_axis;
  *first_axis = add_scaled(scaled(cosine, axis), sine, *second_axis);
  *second_axis = add_scaled(scaled(cosine, *second_axis), -sine, axis);
  *first_omega = cosine * omega - sine * *second_omega;
  *second_omega = cosine * *second_omega + sine * omega;
}

// Advances a dipole and its omega by a symplectic splitting into five rotations about the body's axes:
//   R = Rx(dt / 2) Ry(dt / 2) Rz(dt) Ry(dt / 2) Rx(dt / 2)
// Each angle is the time multiplied by omega's component along that axis.
// Dullweber, Leimkuhler and McLachlan, J Chem Phys, 107, 5840 (1997).
DEVICE void turn_dipole_in_steps(const TurnDipoleInSteps p, Atom* atom) {
  if (!(atom->dipole.w > 0)) return;
  // The body's axes are the box's, turned the shortest way from z to the dipole.
  accum3 z = direction_of(atom->dipole), x = make_accum3(z.z, 0, 0), y = make_accum3(0, z.z, 0);
  const accum off_axis = z.x * z.x + z.y * z.y;
  if (off_axis != 0) {
    const accum bend = (1 - z.z) / off_axis;
    x = make_accum3(1 - bend * z.x * z.x, -bend * z.x * z.y, -z.x),
    y = make_accum3(-bend * z.x * z.y, 1 - bend * z.y * z.y, -z.y);
  }
  accum3 w = make_accum3(dot_product(x, atom->omega), dot_product(y, atom->omega), dot_product(z, atom->omega));
  turn_about(p.time / 2 * w.x, &y, &z, &w.y, &w.z);
  turn_about(p.time / 2 * w.y, &z, &x, &w.z, &w.x);
  turn_about(p.time * w.z, &x, &y, &w.x, &w.y);
  turn_about(p.time / 2 * w.y, &z, &x, &w.z, &w.x);
  turn_about(p.time / 2 * w.x, &y, &z, &w.y, &w.z);
  atom->omega = add_scaled(add_scaled(scaled(w.x, x), w.y, y), w.z, z);
  point_along(&atom->dipole, z);
}

// Returns the angular velocity in the body's frame, L_k / I_k, for the orientation q.
DEVICE accum3 body_omega(const Atom* atom, const accum4 q) {
  const accum3 momentum = to_body_frame(q, scaled(1 / atom->mass, atom->angular_momentum));
  const accum3 inertia = inertia_of(atom->semiaxes);
  return make_accum3(momentum.x / inertia.x, momentum.y / inertia.y, momentum.z / inertia.z);
}

// Advances the orientation at fixed angular momentum; see turn_freely.
DEVICE void turn_ellipsoid(const TurnEllipsoid p, Atom* atom) {
  const accum3 inertia = inertia_of(atom->semiaxes);
  turn_freely(&atom->orientation, scaled(1 / atom->mass, atom->angular_momentum),
              make_accum3(1 / inertia.x, 1 / inertia.y, 1 / inertia.z), p.time);
}

DEVICE void count_spheres(Atom* atom, accum* sums) { sums[0] = atom->radius != 0 ? 1 : 0; }

// Sums (2/5) m r^2 omega omega, which is the rotational counterpart of what sum_kinetic_tensor gives.
DEVICE void sum_sphere_tensor(Atom* atom, accum* sums) {
  put_square(sums, ACCUM(0.4) * atom->mass, scaled(atom->radius, atom->omega));
}

// Sums I omega omega in the body's frame, which is the rotational counterpart of what sum_kinetic_tensor gives. Off the
// diagonal it follows LAMMPS, and is not a tensor of the box's frame.
DEVICE void sum_ellipsoid_tensor(Atom* atom, accum* sums) {
  const accum3 w = body_omega(atom, atom->orientation), inertia = inertia_of(atom->semiaxes);
  put_square(sums, atom->mass, w);
  sums[0] *= inertia.x, sums[1] *= inertia.y, sums[2] *= inertia.z;
  sums[3] *= inertia.x, sums[4] *= inertia.y, sums[5] *= inertia.z;
}

#endif
