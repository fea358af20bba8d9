// What a contact law is given, and what it returns. All quantities are in the host's units. A law's file defines
//   ContactLaw         its parameters for one pair of types
//   reach_of_contact   how wide a gap an existing contact survives
//   contact_term       the force and the torque on the first sphere, which also brings the history up to date
#pragma once

#include "kernels/core/real3.h"

// Describes a sphere that touches another or a wall. Velocities are its own less the other's.
typedef struct {
  // The normal points to the sphere's center.
  real3 normal;
  real overlap;
  real radius, reduced_radius, reduced_mass;
  real3 velocity, omega;
  // This is the sum of radius times angular velocity over both.
  real3 spin;
  real timestep;
  // This is false in a set-up, in which no time passes.
  bool advances;
  bool is_wall;
} Touch;

typedef struct __attribute__((aligned(16))) {
  real3 vector;
  real scalar;
} HistoryPart;

// Holds what a contact remembers, which starts from zeros. The other sphere sees the opposite `sliding.vector`, and
// the rest alike.
typedef struct {
  HistoryPart sliding, turning;
} History;

typedef struct {
  real3 force, torque;
} ContactTerm;

DEVICE History empty_history(void) {
  const History history = {{{0, 0, 0}, 0}, {{0, 0, 0}, 0}};
  return history;
}

// These two turn a history into its HISTORY_SIZE numbers, and back.
DEVICE void put_history(const History h, real* numbers) {
  numbers[0] = h.sliding.vector.x, numbers[1] = h.sliding.vector.y, numbers[2] = h.sliding.vector.z;
  numbers[4] = h.turning.vector.x, numbers[5] = h.turning.vector.y, numbers[6] = h.turning.vector.z;
  numbers[3] = h.sliding.scalar, numbers[7] = h.turning.scalar;
}
DEVICE History history_of(const real* n) {
  const History history = {{{n[0], n[1], n[2]}, n[3]}, {{n[4], n[5], n[6]}, n[7]}};
  return history;
}

// Returns the velocity at which the two surfaces slide over each other.
DEVICE real3 sliding_velocity(const Touch t) {
  return real3_plus(real3_plus(t.velocity, -real3_dot(t.velocity, t.normal), t.normal), -1,
                    real3_cross(t.spin, t.normal));
}
