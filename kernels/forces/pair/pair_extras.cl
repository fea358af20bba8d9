// Gives each packed atom what a potential reads of it beside its position and type.
#include "kernels/atoms/packed_velocity.h"
#include "kernels/atoms/postype.h"
#include "kernels/core/records.h"

// Packs four reals of extra data for each packed atom. `values` has `width` numbers for each atom, in the host's order.
KERNEL pack_extras(const int count, const int width, const Scale scale, GLOBAL const int* host_index,
                   GLOBAL const accum* values, GLOBAL real* extras) {
  const int i = thread_index();
  if (i >= count) return;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    extras[4 * (int64)i + k] = k < width ? scale.factor * values[(int64)host_index[i] * width + k] : 0;
}

// Packs each packed atom's ID, and what packed_velocity gives.
KERNEL pack_velocity_tags(const int count, const int atoms, const Wrapping flow, GLOBAL const int* host_index,
                          GLOBAL const int2* periodic_ghosts, GLOBAL const accum3* velocities, GLOBAL const int* ids,
                          GLOBAL const int* groups, GLOBAL VelocityTag* velocity_tags) {
  const int i = thread_index();
  if (i >= count) return;
  const int host = host_index[i];
  const accum3 v = packed_velocity(i, host, atoms, flow, periodic_ghosts, velocities, groups);
  const VelocityTag velocity_tag = {{(real)v.x, (real)v.y, (real)v.z}, ids ? ids[host] : 0};
  velocity_tags[i] = velocity_tag;
}
