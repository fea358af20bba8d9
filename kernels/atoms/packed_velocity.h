#pragma once

#include "kernels/domain/box.h"

// Returns the velocity of the packed atom i, whose index in the host's order is `host`. The velocities are the device's
// own or, if `atoms` is 0, the host's with its ghosts'. In a flow, a periodic ghost moves as its image of the box does;
// without one, `groups` is null.
DEVICE accum3 packed_velocity(const int i, const int host, const int atoms, const Wrapping flow,
                              GLOBAL const int2* periodic_ghosts, GLOBAL const accum3* velocities,
                              GLOBAL const int* groups) {
  const accum3 v = velocities[atoms == 0 ? host : i < atoms ? i : periodic_ghosts[i - atoms].x];
  if (!groups || i < atoms || !(groups[host] & flow.flowing_groups)) return v;
  const Shift s = decode_shift(periodic_ghosts[i - atoms].y);
  return add_scaled(v, 1, BOX_MATRIX_TIMES(flow.edge_rates, make_accum3(s.a, s.b, s.c)));
}
