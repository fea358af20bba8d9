// The orientation of an ellipsoid or a rigid body, as a unit quaternion with its real part in x.
#pragma once

#include "kernels/core/quaternions.h"
#include "kernels/ops/atom.h"

// Returns the principal moments of an ellipsoid of unit mass with semiaxes s: (b^2 + c^2) / 5 about axis a, and so on.
DEVICE accum3 inertia_of(const accum3 s) {
  return scaled(ACCUM(0.2), make_accum3(s.y * s.y + s.z * s.z, s.x * s.x + s.z * s.z, s.x * s.x + s.y * s.y));
}

// These two take a vector between the box's frame and that of a body with the orientation q.
DEVICE accum3 to_body_frame(const accum4 q, const accum3 v) {
  return make_accum3(dot_product(BODY_X(make_accum3, q), v), dot_product(BODY_Y(make_accum3, q), v),
                     dot_product(BODY_Z(make_accum3, q), v));
}
DEVICE accum3 from_body_frame(const accum4 q, const accum3 v) {
  return add_scaled(add_scaled(scaled(v.x, BODY_X(make_accum3, q)), v.y, BODY_Y(make_accum3, q)), v.z,
                    BODY_Z(make_accum3, q));
}

DEVICE accum4 make_quaternion(const accum real_part, const accum3 vector) {
  const accum4 result = {real_part, vector.x, vector.y, vector.z};
  return result;
}
DEVICE accum3 vector_part(const accum4 q) { return make_accum3(q.y, q.z, q.w); }

DEVICE accum4 quaternion_product(const accum4 a, const accum4 b) {
  const accum3 u = vector_part(a), v = vector_part(b);
  return make_quaternion(a.x * b.x - dot_product(u, v), add_scaled(add_scaled(cross_product(u, v), a.x, v), b.x, u));
}

// Returns weight a + factor b.
DEVICE accum4 quaternion_sum(const accum weight, const accum4 a, const accum factor, const accum4 b) {
  return make_quaternion(weight * a.x + factor * b.x,
                         add_scaled(scaled(weight, vector_part(a)), factor, vector_part(b)));
}

DEVICE accum quaternion_dot(const accum4 a, const accum4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// Returns a + factor b, scaled to unit length.
DEVICE accum4 normalized_sum(const accum4 a, const accum factor, const accum4 b) {
  const accum4 sum = quaternion_sum(1, a, factor, b);
  return quaternion_sum(1 / sqrt(quaternion_dot(sum, sum)), sum, 0, sum);
}

// Returns the angular velocity in the box's frame. The body does not turn about an axis whose inverse moment is 0.
DEVICE accum3 omega_of(const accum4 q, const accum3 angular_momentum, const accum3 inverse_inertia) {
  const accum3 m = to_body_frame(q, angular_momentum);
  return from_body_frame(q, make_accum3(m.x * inverse_inertia.x, m.y * inverse_inertia.y, m.z * inverse_inertia.z));
}

// Advances an orientation by dq / dt = omega q / 2 at fixed angular momentum, with Richardson's extrapolation:
//   q = 2 q_halves - q_whole
// q_whole is the result of one Euler step, and q_halves that of two of half the length. Every quaternion is normalized.
// Returns omega at the half step.
DEVICE accum3 turn_freely(accum4* q, const accum3 angular_momentum, const accum3 inverse_inertia, const accum time) {
  const accum4 rate = quaternion_product(make_quaternion(0, omega_of(*q, angular_momentum, inverse_inertia)), *q);
  const accum4 halfway = normalized_sum(*q, time / 4, rate);
  const accum3 omega = omega_of(halfway, angular_momentum, inverse_inertia);
  const accum4 halves = normalized_sum(halfway, time / 4, quaternion_product(make_quaternion(0, omega), halfway));
  *q = normalized_sum(halves, ACCUM(-0.5), normalized_sum(*q, time / 2, rate));
  return omega;
}
