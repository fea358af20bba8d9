// Operations that turn spheres, dipoles and ellipsoids.
#pragma once

// The time is already divided by the moment of inertia of a unit mass and radius.
SHARED_STRUCT(KickSphere) { accum time; };
SHARED_STRUCT(KickEllipsoid) { accum time; };
SHARED_STRUCT(TurnDipole) { accum time; };
SHARED_STRUCT(TurnDipoleInSteps) { accum time; };
SHARED_STRUCT(TurnEllipsoid) { accum time; };
SHARED_STRUCT(ScaleOmega) { accum factor; };
SHARED_STRUCT(ScaleAngularMomentum) { accum factor; };

#ifdef DEVICE

#include "kernels/core/quaternions.h"

DEVICE void kick_sphere(const KickSphere p, Atom* atom) {
  atom->omega = add_scaled(atom->omega, p.time / atom->mass / atom->radius, scaled(1 / atom->radius, atom->torque));
}

DEVICE void kick_ellipsoid(const KickEllipsoid p, Atom* atom) {
  atom->angular_momentum = add_scaled(atom->angular_momentum, p.time, atom->torque);
}

DEVICE void scale_omega(const ScaleOmega p, Atom* atom) { atom->omega = scaled(p.factor, atom->omega); }

DEVICE void scale_angular_momentum(const ScaleAngularMomentum p, Atom* atom) {
  atom->angular_momentum = scaled(p.factor, atom->angular_momentum);
}

DEVICE void flatten_rotation(Atom* atom) {
  atom->omega.x = atom->omega.y = atom->angular_momentum.x = atom->angular_momentum.y = atom->torque.x =
      atom->torque.y = 0;
}

// A dipole's fourth number is its length.
DEVICE accum3 direction_of(const accum4 dipole) {
  return make_accum3(dipole.x / dipole.w, dipole.y / dipole.w, dipole.z / dipole.w);
}

DEVICE void point_along(accum4* dipole, const accum3 direction) {
  dipole->x = dipole->w * direction.x, dipole->y = dipole->w * direction.y, dipole->z = dipole->w * direction.z;
}

DEVICE void turn_dipole(const TurnDipole p, Atom* atom) {
  if (!(atom->dipole.w > 0)) return;
  const accum3 before = direction_of(atom->dipole),
               after = add_scaled(before, p.time, cross_product(atom->omega, before));
  point_along(&atom->dipole, scaled(1 / sqrt(squared_length(after)), after));
}

// One of Dullweber, Leimkuhler and McLachlan's turns, about the body's third axis, in Cayley's form. As in LAMMPS, the
// spin's components turn the same way as the axes.
DEVICE void turn_about(const accum angle, accum3* first_axis, accum3* second_axis, accum* first_spin,
                       accum* second_spin) {
  const accum sine = angle / (1 + angle * angle / 4), cosine = 1 - sine * angle / 2, omega = *first_spin;
  const accum3 axis = *first_axis;
  *first_axis = add_scaled(scaled(cosine, axis), sine, *second_axis);
  *second_axis = add_scaled(scaled(cosine, *second_axis), -sine, axis);
  *first_spin = cosine * omega - sine * *second_spin;
  *second_spin = cosine * *second_spin + sine * omega;
}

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

// For a unit mass.
DEVICE accum3 inertia_of(const accum3 s) {
  return scaled(ACCUM(0.2), make_accum3(s.y * s.y + s.z * s.z, s.x * s.x + s.z * s.z, s.x * s.x + s.y * s.y));
}

// About the body's own axes.
DEVICE accum3 body_omega(const Atom* atom, const accum4 q) {
  const accum3 momentum = scaled(1 / atom->mass, atom->angular_momentum), inertia = inertia_of(atom->semiaxes);
  return make_accum3(dot_product(BODY_X(make_accum3, q), momentum) / inertia.x,
                     dot_product(BODY_Y(make_accum3, q), momentum) / inertia.y,
                     dot_product(BODY_Z(make_accum3, q), momentum) / inertia.z);
}

DEVICE accum4 normalized_sum(const accum4 a, const accum factor, const accum4 b) {
  const accum4 sum = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z, a.w + factor * b.w};
  const accum scale = 1 / sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w);
  const accum4 result = {scale * sum.x, scale * sum.y, scale * sum.z, scale * sum.w};
  return result;
}

// Half the product of the angular velocity and the orientation.
DEVICE accum4 turning_rate(const Atom* atom, const accum4 q) {
  const accum3 own = scaled(ACCUM(0.5), body_omega(atom, q)), imaginary = make_accum3(q.y, q.z, q.w);
  const accum3 w = add_scaled(add_scaled(scaled(own.x, BODY_X(make_accum3, q)), own.y, BODY_Y(make_accum3, q)), own.z,
                              BODY_Z(make_accum3, q));
  const accum3 rest = add_scaled(cross_product(w, imaginary), q.x, w);
  const accum4 rate = {-dot_product(w, imaginary), rest.x, rest.y, rest.z};
  return rate;
}

// Richardson's extrapolation from one Euler step and two of half the length.
DEVICE void turn_ellipsoid(const TurnEllipsoid p, Atom* atom) {
  const accum4 rate = turning_rate(atom, atom->orientation),
               halfway = normalized_sum(atom->orientation, p.time / 2, rate);
  atom->orientation = normalized_sum(normalized_sum(halfway, p.time / 2, turning_rate(atom, halfway)), ACCUM(-0.5),
                                     normalized_sum(atom->orientation, p.time, rate));
}

// These two add to what sum_kinetic_tensor gives. Off the diagonal the second is LAMMPS's, and no tensor of the box's
// frame.
DEVICE void sum_sphere_tensor(Atom* atom, accum* sums) {
  put_square(sums, ACCUM(0.4) * atom->mass, scaled(atom->radius, atom->omega));
}

DEVICE void sum_ellipsoid_tensor(Atom* atom, accum* sums) {
  const accum3 w = body_omega(atom, atom->orientation), inertia = inertia_of(atom->semiaxes);
  put_square(sums, atom->mass, w);
  sums[0] *= inertia.x, sums[1] *= inertia.y, sums[2] *= inertia.z;
  sums[3] *= inertia.x, sums[4] *= inertia.y, sums[5] *= inertia.z;
}

#endif
