// Finds the centers of mass of SHAKE's clusters, by which fix ehex selects whole molecules.
#include "kernels/methods/clusters.h"

// Stores four numbers for each member, in the host's order: the vector from it to its cluster's center, and 1 if any
// member lies outside `group_bits`. `groups` is null for the group of all atoms.
KERNEL center_clusters(const ShakeLaunch launch, GLOBAL const ShakeCluster* clusters, GLOBAL const int* device_index,
                       GLOBAL const coord3* positions, GLOBAL const PosType* postypes, GLOBAL const accum* masses,
                       GLOBAL const int* groups, GLOBAL accum* centers, GLOBAL const Status* status) {
  if (thread_index() >= launch.clusters || is_halted(status, launch.slot)) return;
  const ShakeCluster cluster = clusters[thread_index()];
  const Members m = members_of(cluster, launch, status, device_index, positions, postypes, masses);
  accum3 moment = make_accum3(0, 0, 0);
  accum mass = 0;
  bool is_left_out = false;
  FOR(member, 4) {
    if (member >= m.count) continue;
    moment = add_scaled(moment, m.mass[member], m.place[member]);
    mass += m.mass[member];
    if (groups && (groups[cluster.atom[member]] & launch.group_bits) == 0) is_left_out = true;
  }
  FOR(member, 4) {
    if (member >= m.count) continue;
    const accum3 to_center = scaled(LENGTH_UNIT, add_scaled(scaled(1 / mass, moment), -1, m.place[member]));
    GLOBAL accum* row = centers + 4 * (int64)cluster.atom[member];
    row[0] = to_center.x, row[1] = to_center.y, row[2] = to_center.z, row[3] = is_left_out ? 1 : 0;
  }
}
