// Moves data between PPPM's whole mesh and the ranks' bricks, with a thread for each point of each brick. The bricks of
// the other ranks lie end to end in one buffer. The last brick is that of this rank, and has a buffer of its own.
#include "kernels/forces/kspace/kvectors.h"

// Says where a thread works: at which point of the mesh, and at which point of which brick. `before` counts the points
// of the earlier bricks in the same buffer.
typedef struct {
  int in_mesh, in_brick, brick_points, before;
  bool is_own;
} BrickPoint;

DEVICE BrickPoint brick_point_of(const int thread, const int count, GLOBAL const MeshBrick* bricks,
                                 const MeshBrick mesh) {
  BrickPoint point = {0, thread, 0, 0, false};
  int brick = 0;
  for (;; ++brick) {
    point.brick_points = bricks[brick].size[0] * bricks[brick].size[1] * bricks[brick].size[2];
    if (point.in_brick < point.brick_points) break;
    point.in_brick -= point.brick_points;
  }
  point.is_own = brick == count - 1;
  point.before = point.is_own ? 0 : thread - point.in_brick;
  int rest = point.in_brick, stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const int place = (bricks[brick].first[axis] + rest % bricks[brick].size[axis]) % mesh.size[axis];
    point.in_mesh += (place < 0 ? place + mesh.size[axis] : place) * stride;
    rest /= bricks[brick].size[axis], stride *= mesh.size[axis];
  }
  return point;
}

// Adds the fixed-point charges of `count` bricks, with `points` in all, to the mesh.
KERNEL add_bricks(const int points, const int count, GLOBAL const MeshBrick* bricks, const MeshBrick mesh,
                  GLOBAL const int64* of_others, GLOBAL const int64* own, GLOBAL int64* density) {
  if (thread_index() >= points) return;
  const BrickPoint point = brick_point_of(thread_index(), count, bricks, mesh);
  const int64 charge = (point.is_own ? own : of_others)[point.before + point.in_brick];
  if (charge != 0) atomic_add_wide(density + point.in_mesh, charge);
}

// Copies the bricks out of a complex mesh, and out of a second from its point `second_start` on unless that is null. A
// rank's brick of the second follows its brick of the first.
KERNEL cut_bricks(const int points, const int count, GLOBAL const MeshBrick* bricks, const MeshBrick mesh,
                  GLOBAL const Complex* first, GLOBAL const Complex* second, const int second_start,
                  GLOBAL Complex* of_others, GLOBAL Complex* own) {
  if (thread_index() >= points) return;
  const BrickPoint point = brick_point_of(thread_index(), count, bricks, mesh);
  GLOBAL Complex* to = (point.is_own ? own : of_others) + (int64)point.before * (second ? 2 : 1) + point.in_brick;
  to[0] = first[point.in_mesh];
  if (second) to[point.brick_points] = second[second_start + point.in_mesh];
}
