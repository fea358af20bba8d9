// The operations of Brownian dynamics, whose equations are in lib/ops/baths/brownian.h. Each follows a draw of noise.
#pragma once

// Along each axis, a velocity is `mobility` times the force plus `amplitude` times the random number.
SHARED_STRUCT(Response) { accum mobility[3], amplitude[3], time; };

SHARED_STRUCT(DiffusePoint) { MEMBER(Response) response; };
SHARED_STRUCT(DiffuseDipole) { MEMBER(Response) response; };
SHARED_STRUCT(DiffuseBody) { MEMBER(Response) response; };
SHARED_STRUCT(DiffuseOrientation) { MEMBER(Response) response; };
SHARED_STRUCT(CarryDipole) { accum in_body[3]; };

#ifdef DEVICE

#include "kernels/ops/rotation.cl"

DEVICE accum3 response_to(const accum3 force, const accum3 noise, const Response r) {
  return make_accum3(r.mobility[0] * force.x + r.amplitude[0] * noise.x,
                     r.mobility[1] * force.y + r.amplitude[1] * noise.y,
                     r.mobility[2] * force.z + r.amplitude[2] * noise.z);
}

DEVICE void diffuse_point(const DiffusePoint p, Atom* atom) {
  atom->velocity = response_to(atom->force, atom->noise, p.response);
  atom->position = moved_by(atom->position, p.response.time, atom->velocity);
}

// Takes an Euler step of d mu / dt = omega cross mu, and then restores the dipole's length.
DEVICE void diffuse_dipole(const DiffuseDipole p, Atom* atom) {
  const accum3 omega = response_to(atom->torque, atom->noise, p.response);
  const accum3 dipole = make_accum3(atom->dipole.x, atom->dipole.y, atom->dipole.z);
  const accum3 before = scaled(1 / largest_component(dipole), dipole);
  const accum3 after = add_scaled(before, p.response.time, cross_product(omega, before));
  const accum3 turned = scaled(largest_component(dipole) * sqrt(squared_length(before) / squared_length(after)), after);
  atom->dipole.x = turned.x, atom->dipole.y = turned.y, atom->dipole.z = turned.z;
}

// Moves a body whose response is given along its own axes.
DEVICE void diffuse_body(const DiffuseBody p, Atom* atom) {
  const accum4 q = atom->orientation;
  atom->velocity = from_body_frame(q, response_to(to_body_frame(q, atom->force), atom->noise, p.response));
  atom->position = moved_by(atom->position, p.response.time, atom->velocity);
}

// Takes an Euler step of dq / dt = q omega / 2, with omega in the body's frame, and then normalizes q.
DEVICE void diffuse_orientation(const DiffuseOrientation p, Atom* atom) {
  const accum4 q = atom->orientation;
  const accum3 omega = response_to(to_body_frame(q, atom->torque), atom->noise, p.response);
  const accum3 imaginary = make_accum3(q.y, q.z, q.w), rest = add_scaled(cross_product(imaginary, omega), q.x, omega);
  const accum4 rate = {-dot_product(imaginary, omega), rest.x, rest.y, rest.z};
  atom->orientation = normalized_sum(q, p.response.time / 2, rate);
}

DEVICE void carry_dipole(const CarryDipole p, Atom* atom) {
  const accum3 dipole = from_body_frame(atom->orientation, ACCUM3_OF(p.in_body));
  atom->dipole.x = dipole.x, atom->dipole.y = dipole.y, atom->dipole.z = dipole.z;
}

#endif
