// Sums over the atoms in each bin of a grid, in a fixed order; see lib/methods/transport/velocity_profile.h.
#include "kernels/methods/transport/group_atoms.h"

// Returns the layer that a position lies in, of those across one of the box's edges.
DEVICE int layer_along(const coord3 position, const int axis, const ProfileGrid grid, GLOBAL const BoxState* box) {
  const bool is_periodic = grid.periodic_axes >> axis & 1;
  const int count = grid.counts[axis];
  accum layer;
  if (box->is_triclinic) {
    const accum3 d = displacement(COORD3_OF(box->bounds.low), position), all = BOX_MATRIX_TIMES(box->inverse, d);
    const accum fraction = axis == 0 ? all.x : axis == 1 ? all.y : all.z;
    layer = count * (fraction + (is_periodic ? (int)(fraction < 0) - (int)(fraction >= 1) : 0));
  } else {
    // The roundings are LAMMPS's, since a plane of a lattice may lie on a face of a bin.
    const coord low = box->bounds.low[axis];
    layer = to_length(wrapped_along(position, axis, is_periodic, &box->bounds) - low) *
            (count / to_length(box->bounds.high[axis] - low));
  }
  return (int)fmin(fmax(layer, ACCUM(0.0)), (accum)(count - 1));
}

// Says where the atoms of one bin lie when a block's atoms are ordered by bin, and which of them is a thread's own.
typedef struct {
  int start, count, own;
} Segment;

DEVICE Segment segment_of(const int bin, LOCAL const int* tile_bins) {
  Segment segment = {0, 0, 0};
#pragma unroll 16
  for (int k = 0; k < BLOCK_SIZE; ++k) {
    const int other = tile_bins[k];
    segment.start += other < bin, segment.count += other == bin, segment.own += other == bin && k < local_index();
  }
  return segment;
}

// Finds every atom's bin, and leaves each block's share of the group's sums in `shares`. A block orders its atoms by
// bin in local memory, and the first few threads of each bin add up one column each. That takes no atomics.
KERNEL sum_by_bin(const GroupLaunch launch, const ProfileGrid grid, GLOBAL const coord3* positions,
                  GLOBAL const accum3* velocities, GLOBAL const PosType* postypes, GLOBAL const int* host_index,
                  GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL int* bin_of_atom, GLOBAL accum* shares,
                  GLOBAL const Status* status) {
  LOCAL_ARRAY int tile_bins[BLOCK_SIZE];
  LOCAL_ARRAY accum terms[BLOCK_SIZE][PROFILE_ATOMS];
  if (may_leave(status, launch.slot)) return;
  const int own = local_index(), values = grid.counts[0] * grid.counts[1] * grid.counts[2] * PROFILE_COLUMNS;
  const bool runs = !is_halted(status, launch.slot);
  GLOBAL accum* own_bins = shares + (int64)block_index() * values;
  for (int k = own; k < values; k += BLOCK_SIZE) own_bins[k] = 0;
  for (int64 first = block_index() * BLOCK_SIZE; first < launch.atoms; first += block_count() * BLOCK_SIZE) {
    int bin = -1;
    accum mass = 0;
    accum3 v = make_accum3(0, 0, 0);
    if (first + own < launch.atoms && runs) {
      const int i = (int)first + own, host = host_index[i];
      const coord3 position = positions[i];
      const bool counts = is_in_group(launch, host, groups);
      mass = mass_at(launch, i, host, postypes, masses), v = velocities[i], bin = 0;
#pragma unroll
      for (int axis = 2; axis >= 0; --axis) {
        if (grid.counts[axis] > 1) bin = bin * grid.counts[axis] + layer_along(position, axis, grid, BOX_OF(status));
      }
      bin_of_atom[host] = bin;
      if (!counts) bin = -1;
    }
    tile_bins[own] = bin;
    block_barrier_for_globals();
    const Segment segment = segment_of(bin, tile_bins);
    LOCAL accum* row = terms[segment.start + segment.own];
    row[0] = mass * v.x, row[1] = mass * v.y, row[2] = mass * v.z;
    row[PROFILE_MASS] = mass, row[PROFILE_SQUARES] = mass * squared_length(v);
    block_barrier();
    for (int column = segment.own; column < PROFILE_COLUMNS && bin >= 0; column += segment.count) {
      accum sum = own_bins[bin * PROFILE_COLUMNS + column] + (column == PROFILE_ATOMS ? segment.count : 0);
      const int count = column == PROFILE_ATOMS ? 0 : segment.count;
#pragma unroll 8
      for (int k = 0; k < count; ++k) sum += terms[segment.start + k][column];
      own_bins[bin * PROFILE_COLUMNS + column] = sum;
    }
  }
}

#define SHARES_AT_ONCE 6

// Adds up the shares that so many blocks have of each bin. `block_motions` gets each block's sum of m v^2 over the
// thermal velocities, which are relative to their bin's along `streaming_axes`.
KERNEL add_bin_shares(const int bins, const int blocks, const int streaming_axes, const int slot,
                      GLOBAL const accum* shares, GLOBAL accum* sums_of_bins, GLOBAL accum* block_motions,
                      GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, slot)) return;
  const int bin = thread_index() / PROFILE_LANES, lane = thread_index() % PROFILE_LANES;
  accum sums[PROFILE_COLUMNS];
#pragma unroll
  for (int k = 0; k < PROFILE_COLUMNS; ++k) sums[k] = 0;
#pragma unroll 1
  for (int first = lane; first < (bin < bins ? blocks : 0); first += SHARES_AT_ONCE * PROFILE_LANES) {
#pragma unroll
    for (int n = 0, block = first; n < SHARES_AT_ONCE; ++n, block += PROFILE_LANES) {
      GLOBAL const accum* share = shares + ((int64)min(block, blocks - 1) * bins + bin) * PROFILE_COLUMNS;
#pragma unroll
      for (int k = 0; k < PROFILE_COLUMNS; ++k) {
        const accum term = share[k];
        sums[k] += block < blocks ? term : 0;
      }
    }
  }
#pragma unroll
  for (int k = 0; k < PROFILE_COLUMNS; ++k) sums[k] = lane_sum(sums[k], PROFILE_LANES, scratch);
  accum motion = 0;
  if (lane == 0 && bin < bins && !is_halted(status, slot)) {
    motion = sums[PROFILE_SQUARES];
    const accum per_mass = sums[PROFILE_MASS] > 0 ? 1 / sums[PROFILE_MASS] : 0;
#pragma unroll
    for (int k = 0; k < PROFILE_COLUMNS; ++k) {
      sums_of_bins[bin * PROFILE_COLUMNS + k] = sums[k];
      if (streaming_axes >> k & 1) motion -= sums[k] * (sums[k] * per_mass);
    }
    if (motion < 0) motion = 0;
  }
  store_block_results(&motion, 1, 0, block_motions, scratch);
}
