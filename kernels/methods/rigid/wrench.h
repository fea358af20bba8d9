// The force and the torque on a body, as sums over its atoms.
#pragma once

#include "kernels/methods/rigid/body.h"

typedef struct {
  accum3 force, torque;
} Wrench;

DEVICE Wrench no_wrench() {
  const Wrench zero = {{0, 0, 0}, {0, 0, 0}};
  return zero;
}

DEVICE Wrench wrench_sum(const Wrench a, const Wrench b) {
  const Wrench sum = {add_scaled(a.force, 1, b.force), add_scaled(a.torque, 1, b.torque)};
  return sum;
}

// Holds the arrays that those sums read. `listed` has the atoms of each body in a row, as indices in the host's order.
// `torques` is null unless the atoms have some.
typedef struct {
  GLOBAL const int *listed, *device_index;
  GLOBAL const coord3* positions;
  GLOBAL const accum3 *forces, *torques;
  GLOBAL const uint* image_flags;
  GLOBAL const BodyMember* members;
} MemberArrays;

// Sums over every `stride`-th of the listed atoms from `first` to before `end`, about the body's center.
DEVICE Wrench wrench_of_members(const int first, const int end, const int stride, GLOBAL const RigidBody* body,
                                const MemberArrays arrays, const int image_words, GLOBAL const Status* status) {
  Wrench sum = no_wrench();
  for (int k = first; k < end; k += stride) {
    const int host = arrays.listed[k], i = arrays.device_index[host];
    const Shift to_body = shift_to_body(load_image_flags(arrays.image_flags, host, image_words), body, image_words);
    const coord3 place = shifted(arrays.positions[i], to_body, BOX_OF(status)->periods.lattice);
    Wrench own = {arrays.forces[i], cross_product(displacement(COORD3_OF(body->center), place), arrays.forces[i])};
    if (arrays.torques && ((int)arrays.members[host].traits & MEMBER_HAS_TORQUE))
      own.torque = add_scaled(own.torque, 1, arrays.torques[i]);
    sum = wrench_sum(sum, own);
  }
  return sum;
}
