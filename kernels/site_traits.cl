// Gives each site what a potential reads of it beside its place.
#include "kernels/box.h"
#include "kernels/site.h"

// `values` has `width` numbers for each atom, in the host's order.
KERNEL pack_states(const int count, const int width, const Scale scale, GLOBAL const int* host_index,
                   GLOBAL const accum* values, GLOBAL real* states) {
  const int i = thread_index();
  if (i >= count) return;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    states[4 * (int64)i + k] = k < width ? scale.factor * values[(int64)host_index[i] * width + k] : 0;
}

// The velocities are the device's own, or if `atoms` is 0, the host's with its ghosts'. `groups` is null without a
// flow, in which an image moves as its box does.
KERNEL pack_movements(const int count, const int atoms, const Wrapping flow, GLOBAL const int* host_index,
                      GLOBAL const int2* images, GLOBAL const Vector* velocities, GLOBAL const int* ids,
                      GLOBAL const int* groups, GLOBAL Movement* movements) {
  const int i = thread_index();
  if (i >= count) return;
  const int host = host_index[i];
  Vector v = velocities[atoms == 0 ? host : i < atoms ? i : images[i - atoms].x];
  if (groups && i >= atoms && (groups[host] & flow.flowing_groups)) {
    const Shift s = decode_image(images[i - atoms].y);
    v = add_scaled(v, 1, TRIANGLE_TIMES(flow.edge_rates, vector(s.a, s.b, s.c)));
  }
  const Movement movement = {{(real)v.x, (real)v.y, (real)v.z}, ids ? ids[host] : 0};
  movements[i] = movement;
}
