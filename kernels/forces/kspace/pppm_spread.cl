// Spreads charges over PPPM's mesh. The sums are fixed point, so their bits do not depend on the order.
//
// Sorted atoms lie close together. So a block adds its charges up in a tile in local memory, and then visits each point
// of the mesh once. An atom that the tile does not hold goes straight to the mesh. So do all without
// IN_TILES, which is quicker where they are too few to keep the device busy.
#include "kernels/core/faults.h"
#include "kernels/forces/kspace/pppm_shares.h"

// 24 KB, of the 32 that OpenCL promises.
#define TILE_POINTS (IN_TILES ? 3072 : 1)
#define FOR_EACH_AXIS(axis) _Pragma("unroll") for (int axis = 0; axis < 3; ++axis)

// Each sum is kept as two words, since local memory has no quick 64-bit atomics.
typedef struct {
  int low[TILE_POINTS], high[TILE_POINTS];
} TileSums;

// A tile is a box of mesh points, which may wrap around the mesh.
typedef struct {
  int first[3], size[3];
} Tile;

DEVICE void add_to_tile(LOCAL TileSums* sums, const int point, const int64 value) {
  const uint before = (uint)atomic_add(sums->low + point, (int)(uint)value);
  atomic_add(sums->high + point, (int)high_word_with_carry(value, before));
}

// Returns the number of mesh steps from `origin` up to `point`, around the mesh if need be.
DEVICE int steps_from(const int origin, const int point, const int axis, const Mesh mesh) {
  return point - origin + (point < origin ? mesh.stored[axis] : 0);
}

// Returns the least tile that holds the stencils of `count` atoms, or an empty one if they lie too far apart. It is
// measured from the far side of the mesh, as seen from the first atom. `reach` is scratch for six numbers.
DEVICE Tile tile_around(GLOBAL const coord3* positions, const int count, const KSpaceBox box, const Mesh mesh,
                        LOCAL int* reach) {
  const Stencils leader = stencils_at(mesh_place(positions[0], box, mesh), mesh);
  Tile tile;
  FOR_EACH_AXIS(axis) tile.first[axis] = (leader.along[axis].point[0] + mesh.stored[axis] / 2) % mesh.stored[axis];
  for (int k = local_index(); k < 6; k += BLOCK_SIZE) reach[k] = -0x7fffffff;
  block_barrier();
  for (int i = local_index(); i < count; i += BLOCK_SIZE) {
    const Stencils s = stencils_at(mesh_place(positions[i], box, mesh), mesh);
    FOR_EACH_AXIS(axis) {
      const int steps = steps_from(tile.first[axis], s.along[axis].point[0], axis, mesh);
      atomic_max(reach + axis, -steps);
      atomic_max(reach + 3 + axis, steps);
    }
  }
  block_barrier();
  FOR_EACH_AXIS(axis) {
    tile.first[axis] = (tile.first[axis] - reach[axis]) % mesh.stored[axis];
    tile.size[axis] = reach[3 + axis] + reach[axis] + ORDER;
  }
  if ((int64)tile.size[0] * tile.size[1] * tile.size[2] > TILE_POINTS) tile.size[0] = 0;
  return tile;
}

// Returns the index in the stored mesh of a point of the tile.
DEVICE int mesh_point_of(uint point, const Tile tile, const Mesh mesh) {
  int index = 0, stride = 1;
  FOR_EACH_AXIS(axis) {
    uint place = tile.first[axis] + (axis < 2 ? point % (uint)tile.size[axis] : point);
    while (place >= (uint)mesh.stored[axis]) place -= mesh.stored[axis];
    index += place * stride;
    point /= (uint)tile.size[axis], stride *= mesh.stored[axis];
  }
  return index;
}

// Adds the charges to `density`, with `atoms_per_block` in each block. An atom whose stencil leaves the allowed points
// is a fault.
KERNEL spread_charges(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, const int atoms_per_block,
                      GLOBAL const coord3* positions, GLOBAL const real* charges, GLOBAL int64* density) {
  LOCAL_ARRAY TileSums sums;
  LOCAL_ARRAY int reach[6];
  if (may_leave(status, launch.slot)) return;
  const KSpaceBox box = kspace_box(launch, status);
  const int first = block_index() * atoms_per_block, count = min(atoms_per_block, box.atoms - first);
  Tile tile = {{0, 0, 0}, {0, 0, 0}};
  if (IN_TILES) tile = tile_around(positions + first, max(count, 1), box, mesh, reach);
  const int tile_points = tile.size[0] * tile.size[1] * tile.size[2];
  for (int point = local_index(); point < tile_points; point += BLOCK_SIZE) sums.low[point] = sums.high[point] = 0;
  block_barrier();

  // An atom has a thread for each point along x, so that neighboring threads add to neighboring words.
  for (int item = local_index(); item < count * ORDER; item += BLOCK_SIZE) {
    const int i = first + (uint)item / ORDER, lane = (uint)item % ORDER;
    const Stencils s = stencils_at(mesh_place(positions[i], box, mesh), mesh);
    const Stencil x = s.along[0], y = s.along[1], z = s.along[2];
    const bool is_on_mesh = x.is_on_mesh && y.is_on_mesh && z.is_on_mesh;
    if (!is_on_mesh) raise_fault(fault_source(status, launch.slot, i, -1), FAULT_OFF_MESH, 0);
    const real steps = charges[i] * mesh.steps_per_charge;
    if (!is_on_mesh || steps == 0) continue;
    Weight weights[3][ORDER], of_lane = 0;
    FOR_EACH_AXIS(axis) take_weights(s.along[axis], weights[axis]);
    int column = 0;
    FOR_EACH_POINT(a) {
      if (a == lane) of_lane = weights[0][a], column = x.point[a];
    }
    const Share share = weighted(share_of(steps), of_lane);
    // A compiler may round this stencil and that of tile_around to different sides of a mesh plane.
    int corner[3];
    bool is_in_tile = true;
    FOR_EACH_AXIS(axis) {
      corner[axis] = steps_from(tile.first[axis], s.along[axis].point[0], axis, mesh);
      is_in_tile &= corner[axis] + ORDER <= tile.size[axis];
    }
    FOR_EACH_POINT(c) {
      FOR_EACH_POINT(b) {
        const int64 part = weighted_steps(weighted(share, weights[2][c]), weights[1][b]);
        if (is_in_tile) {
          add_to_tile(&sums, ((corner[2] + c) * tile.size[1] + corner[1] + b) * tile.size[0] + corner[0] + lane, part);
        } else {
          atomic_add_wide(density + (z.point[c] * mesh.stored[1] + y.point[b]) * mesh.stored[0] + column, part);
        }
      }
    }
  }
  block_barrier();

  for (int point = local_index(); point < tile_points; point += BLOCK_SIZE) {
    const int64 sum = (int64)((uint64)(uint)sums.high[point] << 32 | (uint)sums.low[point]);
    if (sum != 0) atomic_add_wide(density + mesh_point_of(point, tile, mesh), sum);
  }
}
