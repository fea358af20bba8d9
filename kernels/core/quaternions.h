// These macros give a body's axes in the box's frame, which are the columns of its rotation matrix. `q` is a unit
// quaternion of any number type, whose members x, y, z and w hold its parts 1, i, j and k. `make` builds the vector.
#pragma once

#define BODY_X(make, q) \
  make(q.x* q.x + q.y * q.y - q.z * q.z - q.w * q.w, 2 * (q.y * q.z + q.x * q.w), 2 * (q.y * q.w - q.x * q.z))
#define BODY_Y(make, q) \
  make(2 * (q.y * q.z - q.x * q.w), q.x * q.x - q.y * q.y + q.z * q.z - q.w * q.w, 2 * (q.z * q.w + q.x * q.y))
#define BODY_Z(make, q) \
  make(2 * (q.y * q.w + q.x * q.z), 2 * (q.z * q.w - q.x * q.y), q.x * q.x - q.y * q.y - q.z * q.z + q.w * q.w)
