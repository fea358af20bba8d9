// The parameters of the operations in descent.cl.
#pragma once

#include "kernels/core/shared.h"
#include "kernels/domain/records.h"

BEGIN_SHARED

SHARED_STRUCT(MoveAlong) { accum distance; };

// Unless a search starts, the origin is shifted by these periods to the image that is nearest to the atom.
SHARED_STRUCT(KeepOrigin) {
  MEMBER(Periods) periods;
  int starts_search;
};

// Unless the update is due, the rest of the task skips the atom too.
SHARED_STRUCT(UpdateDirection) {
  accum beta;
  int is_due, padding;
};

// The kicks include the conversion of units. In this order,
//   v += first_kick f / m,  v = of_velocity v + of_force f,  x += time v,
//   v = kept v + second_kick f / m,  x += second_time v
// If `limits_speed` is set, each component of v is cut down to `speed_limit` before the first drift.
SHARED_STRUCT(FireMove) {
  accum first_kick, of_velocity, of_force, time, kept, second_kick, second_time, speed_limit;
  int limits_speed, padding;
};
SHARED_STRUCT(FireKick) { accum time; };

// These four say where in the Status an operation on scalars has left one of the structs above.
SHARED_STRUCT(MoveAlongBy) { int offset; };
SHARED_STRUCT(UpdateDirectionBy) { int offset; };
SHARED_STRUCT(FireMoveBy) { int offset; };
SHARED_STRUCT(FireKickBy) { int offset; };

END_SHARED
