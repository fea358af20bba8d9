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

// Adds a thread's sums to a bin of its block, if it has begun one, and starts them again.
DEVICE void close_bin(const int bin, accum* sums, GLOBAL accum* own_bins) {
#pragma unroll
  for (int k = 0; k < PROFILE_COLUMNS; ++k) {
    if (bin >= 0) own_bins[(int64)bin * PROFILE_COLUMNS + k] += sums[k];
    sums[k] = 0;
  }
}

// Finds every atom's bin, and leaves each block's share of the group's sums in `shares`. A block passes its atoms
// through local memory, and each of its threads adds up the bins whose number is its own modulo the block size. That
// takes no atomics.
KERNEL sum_by_bin(const GroupLaunch launch, const ProfileGrid grid, GLOBAL const coord3* positions,
                  GLOBAL const accum3* velocities, GLOBAL const PosType* postypes, GLOBAL const int* host_index,
                  GLOBAL const int* groups, GLOBAL const accum* masses, GLOBAL int* bin_of_atom, GLOBAL accum* shares,
                  GLOBAL const Status* status) {
  LOCAL_ARRAY int tile_bins[BLOCK_SIZE];
  LOCAL_ARRAY accum tile_masses[BLOCK_SIZE];
  LOCAL_ARRAY accum3 tile_velocities[BLOCK_SIZE];
  const int own = local_index(), bins = grid.counts[0] * grid.counts[1] * grid.counts[2];
  const bool runs = !is_halted(status, launch.slot);
  GLOBAL accum* own_bins = shares + (int64)block_index() * bins * PROFILE_COLUMNS;
  for (int bin = own; bin < bins; bin += BLOCK_SIZE) {
    for (int k = 0; k < PROFILE_COLUMNS; ++k) own_bins[(int64)bin * PROFILE_COLUMNS + k] = 0;
  }
  accum sums[PROFILE_COLUMNS];
  int open = -1;
  close_bin(open, sums, own_bins);
  for (int64 first = block_index() * BLOCK_SIZE; first < launch.atoms; first += block_count() * BLOCK_SIZE) {
    tile_bins[own] = -1;
    if (first + own < launch.atoms && runs) {
      const int i = (int)first + own, host = host_index[i];
      int bin = 0;
#pragma unroll
      for (int axis = 2; axis >= 0; --axis) {
        if (grid.counts[axis] > 1)
          bin = bin * grid.counts[axis] + layer_along(positions[i], axis, grid, BOX_OF(status));
      }
      bin_of_atom[host] = bin;
      if (is_in_group(launch, host, groups)) tile_bins[own] = bin;
      tile_masses[own] = mass_at(launch, i, host, postypes, masses);
      tile_velocities[own] = velocities[i];
    }
    block_barrier();
    for (int k = 0; k < BLOCK_SIZE; ++k) {
      const int bin = tile_bins[k];
      if (bin < 0 || bin % BLOCK_SIZE != own) continue;
      if (bin != open) close_bin(open, sums, own_bins);
      open = bin;
      const accum mass = tile_masses[k];
      const accum3 v = tile_velocities[k];
      sums[0] += mass * v.x, sums[1] += mass * v.y, sums[2] += mass * v.z;
      sums[PROFILE_MASS] += mass, sums[PROFILE_ATOMS] += 1, sums[PROFILE_SQUARES] += mass * squared_length(v);
    }
    block_barrier();
  }
  close_bin(open, sums, own_bins);
}

// Adds up the shares that so many blocks have of each bin. `block_motions` gets each block's sum of m v^2 over the
// thermal velocities, which are relative to their bin's along `streaming_axes`.
KERNEL add_bin_shares(const int bins, const int blocks, const int streaming_axes, const int slot,
                      GLOBAL const accum* shares, GLOBAL accum* sums_of_bins, GLOBAL accum* block_motions,
                      GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int bin = thread_index() / PROFILE_LANES, lane = thread_index() % PROFILE_LANES;
  accum sums[PROFILE_COLUMNS];
#pragma unroll
  for (int k = 0; k < PROFILE_COLUMNS; ++k) sums[k] = 0;
#pragma unroll 4
  for (int block = lane; block < (bin < bins ? blocks : 0); block += PROFILE_LANES) {
#pragma unroll
    for (int k = 0; k < PROFILE_COLUMNS; ++k) sums[k] += shares[((int64)block * bins + bin) * PROFILE_COLUMNS + k];
  }
#pragma unroll
  for (int k = 0; k < PROFILE_COLUMNS; ++k) sums[k] = lane_sum(sums[k], PROFILE_LANES, scratch);
  accum motion = 0;
  if (lane == 0 && bin < bins && !is_halted(status, slot)) {
    motion = sums[PROFILE_SQUARES];
#pragma unroll
    for (int k = 0; k < PROFILE_COLUMNS; ++k) {
      sums_of_bins[bin * PROFILE_COLUMNS + k] = sums[k];
      if ((streaming_axes >> k & 1) && sums[PROFILE_MASS] > 0) motion -= sums[k] * (sums[k] / sums[PROFILE_MASS]);
    }
    if (motion < 0) motion = 0;
  }
  store_block_results(&motion, 1, 0, block_motions, scratch);
}
