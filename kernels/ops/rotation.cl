// Operations that turn spheres, dipoles and ellipsoids.
#pragma once

// The time is already divided by the moment of inertia of a unit mass and radius.
SHARED_STRUCT(KickSphere) { accum time; };
SHARED_STRUCT(KickEllipsoid) { accum time; };
SHARED_STRUCT(TurnDipole) { accum time; };
SHARED_STRUCT(TurnDipoleInSteps) { accum time; };
SHARED_STRUCT(TurnEllipsoid) { accum time; };
SHARED_STRUCT(ScaleSpin) { accum factor; };
SHARED_STRUCT(ScaleAngularMomentum) { accum factor; };

#ifdef DEVICE

#include "kernels/quaternions.h"

DEVICE void kick_sphere(const KickSphere p, Atom* atom) {
  atom->spin = add_scaled(atom->spin, p.time / atom->mass / atom->radius, scaled(1 / atom->radius, atom->torque));
}

DEVICE void kick_ellipsoid(const KickEllipsoid p, Atom* atom) {
  atom->angular_momentum = add_scaled(atom->angular_momentum, p.time, atom->torque);
}

DEVICE void scale_spin(const ScaleSpin p, Atom* atom) { atom->spin = scaled(p.factor, atom->spin); }

DEVICE void scale_angular_momentum(const ScaleAngularMomentum p, Atom* atom) {
  atom->angular_momentum = scaled(p.factor, atom->angular_momentum);
}

DEVICE void flatten_rotation(Atom* atom) {
  atom->spin.x = atom->spin.y = atom->angular_momentum.x = atom->angular_momentum.y = atom->torque.x = atom->torque.y =
      0;
}

// A dipole's fourth number is its length.
DEVICE Vector direction_of(const Quad dipole) {
  return vector(dipole.x / dipole.w, dipole.y / dipole.w, dipole.z / dipole.w);
}

DEVICE void point_along(Quad* dipole, const Vector direction) {
  dipole->x = dipole->w * direction.x, dipole->y = dipole->w * direction.y, dipole->z = dipole->w * direction.z;
}

DEVICE void turn_dipole(const TurnDipole p, Atom* atom) {
  if (!(atom->dipole.w > 0)) return;
  const Vector before = direction_of(atom->dipole),
               after = add_scaled(before, p.time, cross_product(atom->spin, before));
  point_along(&atom->dipole, scaled(1 / sqrt(squared_length(after)), after));
}

// One of Dullweber, Leimkuhler and McLachlan's turns, about the body's third axis, in Cayley's form. As in LAMMPS, the
// spin's components turn the same way as the axes.
DEVICE void turn_about(const accum angle, Vector* first_axis, Vector* second_axis, accum* first_spin,
                       accum* second_spin) {
  const accum sine = angle / (1 + angle * angle / 4), cosine = 1 - sine * angle / 2, spin = *first_spin;
  const Vector axis = *first_axis;
  *first_axis = add_scaled(scaled(cosine, axis), sine, *second_axis);
  *second_axis = add_scaled(scaled(cosine, *second_axis), -sine, axis);
  *first_spin = cosine * spin - sine * *second_spin;
  *second_spin = cosine * *second_spin + sine * spin;
}

DEVICE void turn_dipole_in_steps(const TurnDipoleInSteps p, Atom* atom) {
  if (!(atom->dipole.w > 0)) return;
  // The body's axes are the box's, turned the shortest way from z to the dipole.
  Vector z = direction_of(atom->dipole), x = vector(z.z, 0, 0), y = vector(0, z.z, 0);
  const accum off_axis = z.x * z.x + z.y * z.y;
  if (off_axis != 0) {
    const accum bend = (1 - z.z) / off_axis;
    x = vector(1 - bend * z.x * z.x, -bend * z.x * z.y, -z.x),
    y = vector(-bend * z.x * z.y, 1 - bend * z.y * z.y, -z.y);
  }
  Vector w = vector(dot_product(x, atom->spin), dot_product(y, atom->spin), dot_product(z, atom->spin));
  turn_about(p.time / 2 * w.x, &y, &z, &w.y, &w.z);
  turn_about(p.time / 2 * w.y, &z, &x, &w.z, &w.x);
  turn_about(p.time * w.z, &x, &y, &w.x, &w.y);
  turn_about(p.time / 2 * w.y, &z, &x, &w.z, &w.x);
  turn_about(p.time / 2 * w.x, &y, &z, &w.y, &w.z);
  atom->spin = add_scaled(add_scaled(scaled(w.x, x), w.y, y), w.z, z);
  point_along(&atom->dipole, z);
}

// For a unit mass.
DEVICE Vector inertia_of(const Vector s) {
  return scaled(ACCUM(0.2), vector(s.y * s.y + s.z * s.z, s.x * s.x + s.z * s.z, s.x * s.x + s.y * s.y));
}

// About the body's own axes.
DEVICE Vector body_spin(const Atom* atom, const Quad q) {
  const Vector momentum = scaled(1 / atom->mass, atom->angular_momentum), inertia = inertia_of(atom->semiaxes);
  return vector(dot_product(BODY_X(vector, q), momentum) / inertia.x,
                dot_product(BODY_Y(vector, q), momentum) / inertia.y,
                dot_product(BODY_Z(vector, q), momentum) / inertia.z);
}

DEVICE Quad normalized_sum(const Quad a, const accum factor, const Quad b) {
  const Quad sum = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z, a.w + factor * b.w};
  const accum scale = 1 / sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w);
  const Quad result = {scale * sum.x, scale * sum.y, scale * sum.z, scale * sum.w};
  return result;
}

// Half the product of the angular velocity and the orientation.
DEVICE Quad turning_rate(const Atom* atom, const Quad q) {
  const Vector own = scaled(ACCUM(0.5), body_spin(atom, q)), imaginary = vector(q.y, q.z, q.w);
  const Vector w =
      add_scaled(add_scaled(scaled(own.x, BODY_X(vector, q)), own.y, BODY_Y(vector, q)), own.z, BODY_Z(vector, q));
  const Vector rest = add_scaled(cross_product(w, imaginary), q.x, w);
  const Quad rate = {-dot_product(w, imaginary), rest.x, rest.y, rest.z};
  return rate;
}

// Richardson's extrapolation from one Euler step and two of half the length.
DEVICE void turn_ellipsoid(const TurnEllipsoid p, Atom* atom) {
  const Quad rate = turning_rate(atom, atom->orientation),
             halfway = normalized_sum(atom->orientation, p.time / 2, rate);
  atom->orientation = normalized_sum(normalized_sum(halfway, p.time / 2, turning_rate(atom, halfway)), ACCUM(-0.5),
                                     normalized_sum(atom->orientation, p.time, rate));
}

// These two add to what sum_kinetic_tensor gives. Off the diagonal the second is LAMMPS's, and no tensor of the box's
// frame.
DEVICE void sum_sphere_tensor(Atom* atom, accum* sums) {
  put_square(sums, ACCUM(0.4) * atom->mass, scaled(atom->radius, atom->spin));
}

DEVICE void sum_ellipsoid_tensor(Atom* atom, accum* sums) {
  const Vector w = body_spin(atom, atom->orientation), inertia = inertia_of(atom->semiaxes);
  put_square(sums, atom->mass, w);
  sums[0] *= inertia.x, sums[1] *= inertia.y, sums[2] *= inertia.z;
  sums[3] *= inertia.x, sums[4] *= inertia.y, sums[5] *= inertia.z;
}

#endif
