// One atom as the operations in kernels/ops/ see it.
//
// An operation is a function `name(const Name p, Atom* atom, accum* sums, GLOBAL accum* data)`, less the arguments that
// it has no use for. A task is a few operations in a row; see lib/task.h.
#pragma once

#include "kernels/box.h"
#include "kernels/vectors.h"

typedef struct {
  accum x, y, z, w;
} Quad;

typedef struct {
  Point position, anchor;
  Vector velocity, force;
  accum mass, charge;
  int type, groups, id, host_index;
  Shift image;
  // A sphere's spin is its angular velocity.
  Vector torque, spin, angular_momentum, semiaxes;
  Quad orientation, dipole;
  accum radius;

  // The rest is for one task's operations to pass on to each other, and starts afresh with each task.
  // Once this is false, the task's other operations skip the atom.
  bool selected;
  // A stack of bits: whether the atom is in each of the regions tested.
  uint inside;
  Point unwrapped;
  // The part of the velocity that is not thermal.
  Vector bias;
  Vector noise;
  accum tally[TALLY_COUNT];
} Atom;

DEVICE void start_task(Atom* atom) {
  atom->selected = true;
  atom->inside = 0;
  atom->bias = atom->noise = vector(0, 0, 0);
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) atom->tally[k] = 0;
}

DEVICE Vector thermal_velocity(const Atom* atom) { return add_scaled(atom->velocity, -1, atom->bias); }

DEVICE accum component(const Vector v, const int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
DEVICE accum largest_component(const Vector v) { return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z))); }
DEVICE Vector along_axis(const int axis, const accum length) {
  return vector(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

// `chosen` along the axes whose bit is set, `other` along the rest.
DEVICE Vector on_axes(const int axes, const Vector chosen, const Vector other) {
  return vector(axes & 1 ? chosen.x : other.x, axes & 2 ? chosen.y : other.y, axes & 4 ? chosen.z : other.z);
}

DEVICE void put_vector(accum* sums, const Vector v) { sums[0] = v.x, sums[1] = v.y, sums[2] = v.z; }

DEVICE void put_square(accum* sums, const accum weight, const Vector v) {
  sums[0] = weight * v.x * v.x, sums[1] = weight * v.y * v.y, sums[2] = weight * v.z * v.z;
  sums[3] = weight * v.x * v.y, sums[4] = weight * v.x * v.z, sums[5] = weight * v.y * v.z;
}

// This atom's row of an array of vectors in the host's order.
DEVICE GLOBAL Vector* own_vector(const Atom* atom, GLOBAL accum* data) {
  return (GLOBAL Vector*)data + atom->host_index;
}
