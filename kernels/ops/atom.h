// One atom as the operations in kernels/ops/ see it.
//
// An operation is a function `name(const Name p, Atom* atom, accum* sums, GLOBAL accum* data)`, less the arguments that
// it has no use for. A task is a few operations in a row; see lib/ops/task.h.
#pragma once

#include "kernels/core/accum3.h"
#include "kernels/core/faults.h"
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"
#include "kernels/ops/records.h"

// An accum4 holds a quaternion, with its real part in x, or a dipole, with its length in w.
typedef struct {
  accum x, y, z, w;
} accum4;

typedef struct {
  coord3 position;
  accum3 velocity, force;
  accum mass, charge;
  int type, groups, id, host_index;
  Shift image;
  // Spheres have an angular velocity, omega, and ellipsoids an angular momentum.
  accum3 torque, omega, angular_momentum, semiaxes;
  accum4 orientation, dipole;
  accum radius;
  // Through these an operation finds the box and other scalars, and raises faults.
  GLOBAL Status* status;
  int slot;

  // The rest is for one task's operations to pass on to each other, and starts afresh with each task.
  // Once this is false, the task's other operations skip the atom.
  bool selected;
  // This is a stack of bits, with the latest lowest, that say whether the atom is in each of the regions tested.
  uint inside;
  // The operation `unwrap` sets this to the position with the image flags applied.
  coord3 unwrapped;
  // The bias is the part of the velocity that is not thermal.
  accum3 bias;
  accum3 noise;
  // The operation `select_members` points this at the atom's BodyMember.
  GLOBAL const accum* member;
  accum tally[TALLY_COUNT];
  // An operation that needs two arrays finds the atom's row of the second here.
  GLOBAL accum* row;
} Atom;

// Resets what the operations of one task pass on to each other.
DEVICE void start_task(Atom* atom) {
  atom->selected = true;
  atom->inside = 0;
  atom->bias = atom->noise = make_accum3(0, 0, 0);
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) atom->tally[k] = 0;
}

DEVICE accum3 thermal_velocity(const Atom* atom) { return add_scaled(atom->velocity, -1, atom->bias); }

DEVICE accum component(const accum3 v, const int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
DEVICE accum largest_component(const accum3 v) { return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z))); }
DEVICE accum3 along_axis(const int axis, const accum length) {
  return make_accum3(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

// Returns `chosen` along the axes whose bit is set, x lowest, and `other` along the rest.
DEVICE accum3 on_axes(const int axes, const accum3 chosen, const accum3 other) {
  return make_accum3(axes & 1 ? chosen.x : other.x, axes & 2 ? chosen.y : other.y, axes & 4 ? chosen.z : other.z);
}

DEVICE void put_vector(accum* sums, const accum3 v) { sums[0] = v.x, sums[1] = v.y, sums[2] = v.z; }

// Stores the outer product weight v v in `sums`, as xx, yy, zz, xy, xz, yz.
DEVICE void put_square(accum* sums, const accum weight, const accum3 v) {
  sums[0] = weight * v.x * v.x, sums[1] = weight * v.y * v.y, sums[2] = weight * v.z * v.z;
  sums[3] = weight * v.x * v.y, sums[4] = weight * v.x * v.z, sums[5] = weight * v.y * v.z;
}

// Returns this atom's row of an array of vectors in the host's order.
DEVICE GLOBAL accum3* own_vector(const Atom* atom, GLOBAL accum* data) {
  return (GLOBAL accum3*)data + atom->host_index;
}
