// How heat is added to a reservoir of atoms without changing its momentum. The host and the device run the same
// function, always in doubles.
//
// With M the reservoir's mass, V its velocity, K its kinetic energy relative to V, and Q the heat, HEX scales each
// u = v - V by sqrt(1 + q), where q = Q / K. eHEX also takes the leading error of that off the positions:
//   x -= dt (q / 2) (q / 48 + dt P / (6 K)) u - dt^2 (q / 12) (f / m - F / M)
// Here F is the sum of the forces f, and P that of f . u.
//
// Ikeshoji and Hafskjold, Molecular Physics, 81, 251-261 (1994).
// Wirnsberger, Frenkel, and Dellago, J Chem Phys, 143, 124104 (2015).
#pragma once

#include "kernels/core/records.h"
#include "kernels/ops/heat_records.h"

#ifndef DEVICE
#include <cmath>
#endif

BEGIN_SHARED

// Describes one addition of heat, in the host's units.
SHARED_STRUCT(FindHeating) {
  // This is Q, as a mass times a squared velocity.
  accum heat;
  accum timestep;
  // Multiplied by force over mass, this gives the acceleration.
  accum acceleration_unit;
  // This multiplies the sum of m v . v. It is 1 but for the rounding of the host's constants.
  accum motion_unit;
  // This takes the place of the summed mass, unless it is 0.
  accum fixed_mass;
  // The first says whose limits and errors apply, and the second whether the sums from HEAT_FORCE on are given.
  int is_ehex, moves_atoms;
};

// Describes an addition that follows another one, with no new sums in between.
SHARED_STRUCT(FindLaterHeating) { MEMBER(FindHeating) earlier, own; };

// Finds the Heating for a reservoir's sums, and returns the code of a fault or FAULT_NONE. After a fault, `scale` is 1
// + q.
SHARED_FUNCTION int solve_heating(const MEMBER(FindHeating) * p, const accum* sums, MEMBER(Heating) * h) {
  const accum mass = p->fixed_mass != 0 ? p->fixed_mass : sums[HEAT_MASS];
  if (mass == 0) return p->is_ehex ? FAULT_EHEX_NO_ATOMS : FAULT_HEAT_NO_ATOMS;
  accum thermal_energy = p->motion_unit * sums[HEAT_MOTION] / 2;
  for (int axis = 0; axis < 3; ++axis) {
    h->velocity[axis] = sums[HEAT_MOMENTUM + axis] / mass;
    thermal_energy -= mass * h->velocity[axis] * h->velocity[axis] / 2;
  }
  const accum gain = p->heat / thermal_energy;
  h->scale = 1 + gain;
  if (h->scale < 0) return p->is_ehex ? FAULT_EHEX_NEGATIVE : FAULT_HEAT_NEGATIVE;
  if (p->is_ehex && h->scale > 100) return FAULT_EHEX_TOO_LARGE;
  h->scale = sqrt(h->scale);
  if (!p->moves_atoms) return FAULT_NONE;

  accum power = sums[HEAT_POWER];
  for (int axis = 0; axis < 3; ++axis) {
    h->acceleration[axis] = sums[HEAT_FORCE + axis] / mass;
    power -= sums[HEAT_FORCE + axis] * h->velocity[axis];
  }
  const accum relative_work = p->timestep * p->acceleration_unit * power / thermal_energy;
  h->by_velocity = -p->timestep * gain / 2 * (gain / 48 + relative_work / 6);
  h->by_acceleration = p->timestep * p->timestep * p->acceleration_unit * gain / 12;
  return FAULT_NONE;
}

END_SHARED
