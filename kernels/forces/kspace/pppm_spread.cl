// Spreads charges over PPPM's mesh. The sums are fixed point, so their bits do not depend on the order.
//
// Sorted atoms lie close together. So a block adds its charges up in a tile in local memory, and then visits each point
// of the mesh once. Atoms that lie too far apart for a tile go straight to the mesh. So do all without IN_TILES,
// which is quicker where they are too few to keep the device busy.
#include "kernels/core/faults.h"
#include "kernels/forces/kspace/pppm_shares.h"

// 24 KB, of the 32 that OpenCL promises. The footprints take the rest.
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

// Returns the point that lies so many steps up from `point`, around the mesh if need be.
DEVICE int further(int point, const int steps, const int axis, const Mesh mesh) {
  for (point += steps; point >= mesh.stored[axis];) point -= mesh.stored[axis];
  return point;
}

// Holds how one charge is shared out, and the first point of its stencil along each axis.
typedef struct {
  Weight weights[3][ORDER];
  Share share;
  int first[3];
} Footprint;

// Returns atom i's footprint. A stencil that leaves the allowed points is a fault, and gets no charge.
DEVICE Footprint footprint_of(const int i, GLOBAL const coord3* positions, GLOBAL const real* charges,
                              const KSpaceBox box, const Mesh mesh, GLOBAL Status* status, const int slot) {
  const Stencils s = stencils_at(mesh_place(positions[i], box, mesh), mesh);
  const bool is_on_mesh = s.along[0].is_on_mesh && s.along[1].is_on_mesh && s.along[2].is_on_mesh;
  if (!is_on_mesh) raise_fault(fault_source(status, slot, i, -1), FAULT_OFF_MESH, 0);
  Footprint footprint;
  footprint.share = share_of(is_on_mesh ? charges[i] * mesh.steps_per_charge : 0);
  FOR_EACH_AXIS(axis) {
    take_weights(s.along[axis], footprint.weights[axis]);
    footprint.first[axis] = s.along[axis].point[0];
  }
  return footprint;
}

// Returns the least tile that holds so many footprints, or an empty one if they lie too far apart. It is measured from
// the far side of the mesh, as seen from the first atom. `reach` is scratch for six numbers.
DEVICE Tile tile_around(LOCAL const Footprint* footprints, const int count, const Mesh mesh, LOCAL int* reach) {
  for (int k = local_index(); k < 6; k += BLOCK_SIZE) reach[k] = -0x7fffffff;
  block_barrier();
  Tile tile = {{0, 0, 0}, {0, 0, 0}};
  if (count > 0) {
    FOR_EACH_AXIS(axis) tile.first[axis] = further(footprints->first[axis], mesh.stored[axis] / 2, axis, mesh);
  }
  for (int k = local_index(); k < count; k += BLOCK_SIZE) {
    FOR_EACH_AXIS(axis) {
      const int steps = steps_from(tile.first[axis], footprints[k].first[axis], axis, mesh);
      atomic_max(reach + axis, -steps);
      atomic_max(reach + 3 + axis, steps);
    }
  }
  block_barrier();
  if (count > 0) {
    FOR_EACH_AXIS(axis) {
      tile.first[axis] = further(tile.first[axis], -reach[axis], axis, mesh);
      tile.size[axis] = reach[3 + axis] + reach[axis] + ORDER;
    }
  }
  if ((int64)tile.size[0] * tile.size[1] * tile.size[2] > TILE_POINTS) tile.size[0] = 0;
  return tile;
}

// Returns the index in the stored mesh of a point of the tile.
DEVICE int mesh_point_of(uint point, const Tile tile, const Mesh mesh) {
  int index = 0, stride = 1;
  FOR_EACH_AXIS(axis) {
    index += further(tile.first[axis], axis < 2 ? point % (uint)tile.size[axis] : point, axis, mesh) * stride;
    point /= (uint)tile.size[axis], stride *= mesh.stored[axis];
  }
  return index;
}

// Adds the charges to `density`, with ATOMS_PER_BLOCK in each block.
KERNEL spread_charges(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const coord3* positions,
                      GLOBAL const real* charges, GLOBAL int64* density) {
  LOCAL_ARRAY Footprint footprints[ATOMS_PER_BLOCK];
  LOCAL_ARRAY TileSums sums;
  LOCAL_ARRAY int reach[6];
  if (may_leave(status, launch.slot)) return;
  const KSpaceBox box = kspace_box(launch, status);
  const int first = block_index() * ATOMS_PER_BLOCK, count = min(ATOMS_PER_BLOCK, box.atoms - first);
  for (int k = local_index(); k < count; k += BLOCK_SIZE)
    footprints[k] = footprint_of(first + k, positions, charges, box, mesh, status, launch.slot);
  Tile tile = {{0, 0, 0}, {0, 0, 0}};
  if (IN_TILES) tile = tile_around(footprints, count, mesh, reach);
  const int tile_points = tile.size[0] * tile.size[1] * tile.size[2];
  for (int point = local_index(); point < tile_points; point += BLOCK_SIZE) sums.low[point] = sums.high[point] = 0;
  block_barrier();

  // An atom has a thread for each point along x, so that neighboring threads add to neighboring words.
  for (int item = local_index(); item < count * ORDER; item += BLOCK_SIZE) {
    LOCAL const Footprint* atom = footprints + (uint)item / ORDER;
    const int lane = (uint)item % ORDER;
    if (is_nothing(atom->share)) continue;
    const Share share = weighted(atom->share, atom->weights[0][lane]);
    Weight across[ORDER];
    FOR_EACH_POINT(b) across[b] = atom->weights[1][b];
    if (tile_points > 0) {
      int corner[3];
      FOR_EACH_AXIS(axis) corner[axis] = steps_from(tile.first[axis], atom->first[axis], axis, mesh);
      FOR_EACH_POINT(c) {
        const Share of_plane = weighted(share, atom->weights[2][c]);
        const int start = ((corner[2] + c) * tile.size[1] + corner[1]) * tile.size[0] + corner[0] + lane;
        FOR_EACH_POINT(b) add_to_tile(&sums, start + b * tile.size[0], weighted_steps(of_plane, across[b]));
      }
      continue;
    }
    int rows[ORDER];
    const int column = further(atom->first[0], lane, 0, mesh);
    FOR_EACH_POINT(b) rows[b] = further(atom->first[1], b, 1, mesh) * mesh.stored[0] + column;
#pragma unroll 1
    for (int c = 0; c < ORDER; ++c) {
      const Share of_plane = weighted(share, atom->weights[2][c]);
      GLOBAL int64* plane = density + further(atom->first[2], c, 2, mesh) * mesh.stored[1] * mesh.stored[0];
      FOR_EACH_POINT(b) atomic_add_wide(plane + rows[b], weighted_steps(of_plane, across[b]));
    }
  }
  block_barrier();

  for (int point = local_index(); point < tile_points; point += BLOCK_SIZE) {
    const int64 sum = (int64)((uint64)(uint)sums.high[point] << 32 | (uint)sums.low[point]);
    if (sum != 0) atomic_add_wide(density + mesh_point_of(point, tile, mesh), sum);
  }
}
