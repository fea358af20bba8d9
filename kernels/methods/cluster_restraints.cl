// The restraints that stand in for SHAKE's constraints in a minimization, with a thread for each cluster:
//   E = K (r - d)^2
// for each constrained distance d. As in LAMMPS, only half of their virial is tallied.
#include "kernels/methods/clusters.h"

// Adds the restraints' forces. The arguments are as for `shake`, but each restraint's two ends share its tally.
KERNEL restrain_clusters(const ShakeLaunch launch, GLOBAL const ShakeCluster* clusters, GLOBAL const int* device_index,
                         GLOBAL const coord3* positions, GLOBAL const PosType* postypes, GLOBAL const accum* masses,
                         GLOBAL accum3* forces, GLOBAL accum3* remote_forces, GLOBAL accum* atom_tallies,
                         GLOBAL accum* block_tallies, GLOBAL Status* status) {
  accum totals[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  if (thread_index() < launch.clusters && !is_halted(status, launch.slot)) {
    const ShakeCluster cluster = clusters[thread_index()];
    const Members m = members_of(cluster, launch, status, device_index, positions, postypes, masses);
    accum3 force[4];
    FOR(member, 4) force[member] = forces[m.index[member]];
    drop_remote(&m, launch, force);
    FOR(k, 3) {
      if (k >= m.count - 1 + cluster.has_angle) continue;
      const accum3 bond = across(cluster, k, m.place);
      const accum length = sqrt(squared_length(bond)), stretch = length * LENGTH_UNIT - cluster.distance[k];
      const accum3 pull = scaled(length > 0 ? -2 * launch.stiffness * stretch / length : 0, bond);
      accum tally[TALLY_COUNT] = {launch.stiffness * stretch * stretch, 0, 0, 0, 0, 0, 0};
      add_moment(tally, scaled(LENGTH_UNIT, bond), scaled(ACCUM(0.5), pull));
      FOR(column, TALLY_COUNT) totals[column] += tally[column];
      FOR(member, 4) {
        force[member] = add_scaled(force[member], end_of(cluster, k, member), pull);
        if (!atom_tallies || end_of(cluster, k, member) == 0) continue;
        FOR(column, TALLY_COUNT) atom_tallies[(int64)cluster.atom[member] * TALLY_COUNT + column] += tally[column] / 2;
      }
    }
    store_members(&m, launch, force, forces, remote_forces);
  }

  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(totals, TALLY_COUNT, 0, block_tallies, scratch);
}
