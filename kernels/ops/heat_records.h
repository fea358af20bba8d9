// What the host, the operations on atoms and those on scalars share about heat sources.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These name the sums over a reservoir's atoms: m v, m v . v and m, and for eHEX also f and f . v.
enum { HEAT_MOMENTUM = 0, HEAT_MOTION = 3, HEAT_MASS, HEAT_FORCE, HEAT_POWER = HEAT_FORCE + 3, HEAT_SUMS };

// Says what adding heat does to each atom of a reservoir. With u = v - velocity,
//   x += by_velocity u + by_acceleration (f / m - acceleration)
//   v += (scale - 1) u
SHARED_STRUCT(Heating) { accum scale, velocity[3], by_velocity, by_acceleration, acceleration[3]; };

END_SHARED
