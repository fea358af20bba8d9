// Where two paths between a pair weigh the same, LAMMPS gives the virial to the atoms of the one that it meets first.
// Its lists go by its own bins, and within a bin by the order of its atoms and ghosts.
#include "kernels/atoms/full_positions.h"
#include "potentials/airebo/parameters.cl"

// LAMMPS makes its ghosts edge by edge, and along each the nearer images first.
DEVICE uint64 turn_of_shift(const int shift) { return min(shift > 0 ? 2 * shift - 1 : -2 * shift, 7); }

// Gives each packed atom its ID, and a place in that order. The places wrap around, so only their differences between
// nearby atoms have a meaning. `host_ids` is in the host's order.
KERNEL find_list_order(const int atoms, const int count, const HostBins bins, GLOBAL const coord3* positions,
                       GLOBAL const int2* periodic_ghosts, GLOBAL const int* host_index, GLOBAL const int* host_ids,
                       GLOBAL int* ids, GLOBAL uint64* places, GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= min(count, status->packed_count)) return;
  Shift s = {0, 0, 0};
  if (i >= atoms) s = decode_shift(periodic_ghosts[i - atoms].y);
  const FullPositions full = {positions, atoms, periodic_ghosts, status};
  const coord3 p = position_of(full, i);
  const uint64 x = (int64)floor(to_length(p.x - bins.origin[0]) * bins.inverse_size[0]);
  const uint64 y = (int64)floor(to_length(p.y - bins.origin[1]) * bins.inverse_size[1]);
  const uint64 z = (int64)floor(to_length(p.z - bins.origin[2]) * bins.inverse_size[2]);
  const uint64 image = turn_of_shift(s.c) << 6 | turn_of_shift(s.b) << 3 | turn_of_shift(s.a);
  places[i] = (z << 56) + (y << 48) + (x << 40) + (image << 31) + host_index[i];
  ids[i] = host_ids[host_index[i]];
}
