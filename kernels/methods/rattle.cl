// RATTLE's correction of the velocities, with a thread for each cluster. With u_k for the relative velocity of bond
// r_k's ends after an unconstrained half kick, the impulses mu_j r_j along the bonds solve the linear equations
//   r_k . (u_k + sum_j c_kj mu_j r_j) = 0
// where c_kj is as in shake.cl.
//
// A rank of LAMMPS lists a cluster once for each periodic image that its own members lie in, and corrects all of those
// members each time. A cluster across a face of the box thus gets a multiple of its correction, and so it does here.
//
// Andersen, J of Comp Phys, 52, 24-34 (1983).
#include "kernels/methods/clusters.h"

// Stores how many times LAMMPS corrects each member. `owners` has each atom's rank, or is null on one rank.
DEVICE void count_corrections(int* times, const ShakeCluster cluster, const Members* m, const Periods periods,
                              GLOBAL const coord3* positions, GLOBAL const int* owners) {
  int image[4], rank[4];
  FOR(member, 4) {
    image[member] = encode_shift(nearest_shift(positions[m->index[0]], positions[m->index[member]], periods));
    rank[member] = owners ? owners[cluster.atom[member] >= 0 ? cluster.atom[member] : cluster.atom[0]] : 0;
    times[member] = 0;
  }
  FOR(member, 4) {
    bool is_first = true;
    FOR(other, 4)
    is_first = is_first && !(other < member && image[other] == image[member] && rank[other] == rank[member]);
    FOR(other, 4) times[other] += is_first && rank[other] == rank[member];
  }
}

// Corrects the velocities ahead of the kick. The changes of remote ghosts' go to `remote_changes`.
KERNEL rattle(const ShakeLaunch launch, GLOBAL const ShakeCluster* clusters, GLOBAL const int* device_index,
              GLOBAL const coord3* positions, GLOBAL accum3* velocities, GLOBAL const PosType* postypes,
              GLOBAL const accum* masses, GLOBAL const accum3* forces, GLOBAL const int* owners,
              GLOBAL accum3* remote_changes, GLOBAL Status* status) {
  if (thread_index() >= launch.clusters || is_halted(status, launch.slot)) return;
  const ShakeCluster cluster = clusters[thread_index()];
  const Members m = members_of(cluster, launch, status, device_index, positions, postypes, masses);
  accum3 velocity[4], kicked[4];
  FOR(member, 4) {
    velocity[member] = velocities[m.index[member]];
    kicked[member] = add_scaled(velocity[member], launch.half_kick / m.mass[member], forces[m.index[member]]);
  }

  accum3 bond[3], rows[3], inverse_columns[3];
  FOR(k, 3) bond[k] = across(cluster, k, m.place);
  FOR(k, 3) {
    rows[k] = make_accum3(coupling_of(cluster, k, 0, m.mass) * dot_product(bond[k], bond[0]),
                          coupling_of(cluster, k, 1, m.mass) * dot_product(bond[k], bond[1]),
                          coupling_of(cluster, k, 2, m.mass) * dot_product(bond[k], bond[2]));
  }
  if (!invert_rows(rows, m.count - 1 + cluster.has_angle, inverse_columns)) {
    raise_fault(fault_source(status, launch.slot, m.index[0], m.index[1]), FAULT_SINGULAR_RATTLE, 0);
    return;
  }
  accum3 solution = make_accum3(0, 0, 0);
  FOR(k, 3) solution = add_scaled(solution, -dot_product(bond[k], across(cluster, k, kicked)), inverse_columns[k]);
  const accum multipliers[3] = {solution.x, solution.y, solution.z};

  int times[4];
  count_corrections(times, cluster, &m, BOX_OF(status)->periods, positions, owners);
  drop_remote(&m, launch, velocity);
  FOR(member, 4) {
    FOR(k, 3) {
      const accum factor = times[member] * end_of(cluster, k, member) * (m.mass[0] / m.mass[member]) * multipliers[k];
      velocity[member] = add_scaled(velocity[member], factor, bond[k]);
    }
  }
  store_members(&m, launch, velocity, velocities, remote_changes);
}

// Enters this rank as the owner of its atoms.
KERNEL name_owner(const int owned, const int rank, GLOBAL int* owners) {
  if (thread_index() < owned) owners[thread_index()] = rank;
}
