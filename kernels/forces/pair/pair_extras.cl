// Gives each packed atom what a potential reads of it beside its position and type.
#include "kernels/atoms/postype.h"
#include "kernels/core/records.h"
#include "kernels/domain/box.h"

// Packs four reals of extra data for each packed atom. `values` has `width` numbers for each atom, in the host's order.
KERNEL pack_extras(const int count, const int width, const Scale scale, GLOBAL const int* host_index,
                   GLOBAL const accum* values, GLOBAL real* extras) {
  const int i = thread_index();
  if (i >= count) return;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    extras[4 * (int64)i + k] = k < width ? scale.factor * values[(int64)host_index[i] * width + k] : 0;
}

// Packs each packed atom's velocity and ID. The velocities are the device's own or, if `atoms` is 0, the host's with
// its ghosts'. In a flow, a periodic ghost moves as its image of the box does; without one, `groups` is null.
KERNEL pack_velocity_tags(const int count, const int atoms, const Wrapping flow, GLOBAL const int* host_index,
                          GLOBAL const int2* periodic_ghosts, GLOBAL const accum3* velocities, GLOBAL const int* ids,
                          GLOBAL const int* groups, GLOBAL VelocityTag* velocity_tags) {
  const int i = thread_index();
  if (i >= count) return;
  const int host = host_index[i];
  accum3 v = velocities[atoms == 0 ? host : i < atoms ? i : periodic_ghosts[i - atoms].x];
  if (groups && i >= atoms && (groups[host] & flow.flowing_groups)) {
    const Shift s = decode_shift(periodic_ghosts[i - atoms].y);
    v = add_scaled(v, 1, BOX_MATRIX_TIMES(flow.edge_rates, make_accum3(s.a, s.b, s.c)));
  }
  const VelocityTag velocity_tag = {{(real)v.x, (real)v.y, (real)v.z}, ids ? ids[host] : 0};
  velocity_tags[i] = velocity_tag;
}
