// How kernels read and write the members of a RigidBody.
#pragma once

#include "kernels/methods/rigid/records.h"
#include "kernels/ops/orientation.h"

#define QUATERNION_OF(array) make_quaternion((array)[0], make_accum3((array)[1], (array)[2], (array)[3]))
#define SET_VECTOR(array, v) (array)[0] = (v).x, (array)[1] = (v).y, (array)[2] = (v).z
#define SET_QUATERNION(array, q) SET_VECTOR(array, q), (array)[3] = (q).w

// Returns the shift that takes an atom with these image flags to its body's center. Both counts wrap around alike.
DEVICE Shift shift_to_body(const Shift image, GLOBAL const RigidBody* body, const int image_words) {
  const int bias = image_words == 1 ? 1 << 9 : 1 << 20, mask = 2 * bias - 1;
  const Shift shift = {((image.a - body->image[0] + bias) & mask) - bias,
                       ((image.b - body->image[1] + bias) & mask) - bias,
                       ((image.c - body->image[2] + bias) & mask) - bias};
  return shift;
}
