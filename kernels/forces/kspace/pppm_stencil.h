// The points of a mesh that a charge touches, and their weights: B-splines of ORDER.
#pragma once

#include "kernels/forces/kspace/kvectors.h"

#define FOR_EACH_POINT(k) _Pragma("unroll") for (int k = 0; k < ORDER; ++k)

// This is an atom's stencil along one axis.
typedef struct {
  int point[ORDER];
  real weight[ORDER], slope[ORDER];
  bool is_on_mesh;
} Stencil;

// Returns the stencil along `axis` of an atom that is `steps` mesh steps from the origin.
DEVICE Stencil stencil_at(const accum steps, const int axis, const Mesh mesh) {
  Stencil s;
  const accum start = steps + (1 - ORDER * ACCUM(0.5)), first = floor(start);
  s.is_on_mesh = first >= mesh.lowest[axis] && first + (ORDER - 1) <= mesh.highest[axis];
  int point = s.is_on_mesh ? ((int)first - mesh.first_stored[axis]) % mesh.stored[axis] : 0;
  if (point < 0) point += mesh.stored[axis];
  FOR_EACH_POINT(k) {
    s.point[k] = point;
    point = point + 1 == mesh.stored[axis] ? 0 : point + 1;
    s.weight[k] = k == 0;
  }
  // Cox and de Boor's recursion. The slope is a difference of the weights one order down.
  const real t = start - first;
#pragma unroll
  for (int order = 2; order <= ORDER; ++order) {
#pragma unroll
    for (int k = ORDER - 1; k >= 0; --k) {
      if (k >= order) continue;
      const real below = k > 0 ? s.weight[k - 1] : 0, here = s.weight[k];
      s.slope[k] = below - here;
      const real rising = (t + (order - 1 - k)) * below, falling = (k + 1 - t) * here;
      s.weight[k] = (k == 0 ? falling : k == order - 1 ? rising : rising + falling) * (REAL(1.0) / (order - 1));
    }
  }
  return s;
}

// Returns a position in mesh steps along the box's edges.
DEVICE accum3 mesh_place(const coord3 position, const KSpaceBox box, const Mesh mesh) {
  const accum3 f = fractions_of(position, box);
  return make_accum3(f.x * mesh.size[0], f.y * mesh.size[1], f.z * mesh.size[2]);
}

typedef struct {
  Stencil along[3];
} Stencils;

DEVICE Stencils stencils_at(const accum3 place, const Mesh mesh) {
  Stencils s;
  s.along[0] = stencil_at(place.x, 0, mesh);
  s.along[1] = stencil_at(place.y, 1, mesh);
  s.along[2] = stencil_at(place.z, 2, mesh);
  return s;
}
