// SHAKE, with a thread for each cluster. It finds the forces along the present bonds r_j that give the bonds their
// lengths d_k after the next step. With s_k for bond k after an unconstrained step, the multipliers solve
//   |s_k + sum_j c_kj lambda_j r_j|^2 = d_k^2
// where c_kj sums the signed inverse masses of the atoms that constraints k and j have in common. A single equation is
// solved exactly. Two or three are iterated, with the part that is quadratic in lambda held fixed.
//
// Ryckaert, Ciccotti and Berendsen, J of Comp Phys, 23, 327-341 (1977).
#include "kernels/forces/centroid_virial.h"
#include "kernels/methods/clusters.h"

// These are one cluster's equations: `now` is r, `next` is s, `length` is d and `coupling` is c. Lengths are in length
// units, and masses in units of the first atom's. A constraint that is missing is all zeros.
typedef struct {
  accum3 now[3], next[3];
  accum length[3];
  // Multiplier j moves constraint k's next vector by coupling[k][j] times constraint j's present one.
  accum coupling[3][3];
} Constraints;

// Returns the multiplier of a lone constraint: the root nearest to 0 or, if there is none, the nearest miss.
DEVICE accum solve_single(const Constraints* c, bool* misses) {
  const accum3 step = scaled(c->coupling[0][0], c->now[0]);
  const accum a = squared_length(step), b = dot_product(step, c->next[0]);
  const accum excess = squared_length(c->next[0]) - c->length[0] * c->length[0], discriminant = b * b - a * excess;
  *misses = discriminant < 0;
  return *misses || b == 0 ? (sqrt(fmax(discriminant, ACCUM(0.0))) - b) / a
                           : -excess / (b + copysign(sqrt(discriminant), b));
}

// Iterates the multipliers of `count` constraints until none changes by more than `tolerance`. Returns false if the
// linear part is singular.
DEVICE bool solve_coupled(const Constraints* c, const int count, const accum tolerance, const int most_iterations,
                          accum* multipliers) {
  accum3 rows[3];
  FOR(k, 3) {
    rows[k] = make_accum3(2 * c->coupling[k][0] * dot_product(c->next[k], c->now[0]),
                          2 * c->coupling[k][1] * dot_product(c->next[k], c->now[1]),
                          2 * c->coupling[k][2] * dot_product(c->next[k], c->now[2]));
  }
  accum3 inverse_columns[3];
  if (!invert_rows(rows, count, inverse_columns)) return false;

  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    accum3 better = make_accum3(0, 0, 0);
    FOR(k, 3) {
      accum3 shift = make_accum3(0, 0, 0);
      FOR(j, 3) shift = add_scaled(shift, c->coupling[k][j] * multipliers[j], c->now[j]);
      const accum shortfall = c->length[k] * c->length[k] - squared_length(c->next[k]) - squared_length(shift);
      better = add_scaled(better, shortfall, inverse_columns[k]);
    }
    const accum change =
        fmax(fabs(better.x - multipliers[0]), fmax(fabs(better.y - multipliers[1]), fabs(better.z - multipliers[2])));
    multipliers[0] = better.x, multipliers[1] = better.y, multipliers[2] = better.z;
    if (!(change > tolerance)) break;
  }
  return true;
}

// Adds the constraint forces. Those on remote ghosts go to `remote_forces`. `block_tallies` gets the virial, and
// `atom_tallies`, unless it is null, each atom's equal part of its cluster's. `centroid_virials`, unless it is null,
// gets half of each constraint's virial for each of its two ends; Surblys, Matsubara, Kikugawa and Ohara, J Appl Phys,
// 130, 215104 (2021).
KERNEL shake(const ShakeLaunch launch, GLOBAL const ShakeCluster* clusters, GLOBAL const int* device_index,
             GLOBAL const coord3* positions, GLOBAL const accum3* velocities, GLOBAL const PosType* postypes,
             GLOBAL const accum* masses, GLOBAL accum3* forces, GLOBAL accum3* remote_forces,
             GLOBAL accum* atom_tallies, GLOBAL accum* centroid_virials, GLOBAL accum* block_tallies,
             GLOBAL Status* status) {
  accum tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  if (thread_index() < launch.clusters && !is_halted(status, launch.slot)) {
    const ShakeCluster cluster = clusters[thread_index()];
    const Members m = members_of(cluster, launch, status, device_index, positions, postypes, masses);
    accum3 travel[4], force[4];
    FOR(member, 4) {
      const int i = m.index[member];
      force[member] = forces[i];
      travel[member] =
          scaled(1 / LENGTH_UNIT, add_scaled(scaled(launch.timestep, velocities[i]),
                                             launch.drift_per_acceleration / m.mass[member], force[member]));
    }

    Constraints c;
    FOR(k, 3) {
      c.now[k] = across(cluster, k, m.place);
      c.next[k] = add_scaled(c.now[k], 1, across(cluster, k, travel));
      c.length[k] = cluster.distance[k] * (1 / LENGTH_UNIT);
      FOR(j, 3) c.coupling[k][j] = coupling_of(cluster, k, j, m.mass);
    }

    accum multipliers[3] = {0, 0, 0};
    if (m.count == 2) {
      const KernelWarning warning = {status->turns[launch.slot], WARNING_UNREACHABLE_LENGTH, {0, 0}, 0};
      bool misses;
      multipliers[0] = solve_single(&c, &misses);
      if (misses) raise_warning(status, warning);
    } else if (!solve_coupled(&c, m.count - 1 + cluster.has_angle, launch.tolerance / m.mass[0], launch.most_iterations,
                              multipliers)) {
      raise_fault(fault_source(status, launch.slot, m.index[0], m.index[1]), FAULT_SINGULAR_CLUSTER, 0);
    }

    drop_remote(&m, launch, force);
    accum3 pull[3];
    FOR(k, 3) {
      pull[k] = scaled(multipliers[k] * (m.mass[0] / launch.drift_per_acceleration) * LENGTH_UNIT, c.now[k]);
      add_moment(tally, scaled(LENGTH_UNIT, c.now[k]), pull[k]);
      FOR(member, 4) force[member] = add_scaled(force[member], end_of(cluster, k, member), pull[k]);
    }
    store_members(&m, launch, force, forces, remote_forces);
    FOR(member, 4) {
      if (!TALLIES || !atom_tallies || member >= m.count) continue;
      FOR(k, TALLY_COUNT) atom_tallies[(int64)cluster.atom[member] * TALLY_COUNT + k] = tally[k] / m.count;
      if (!centroid_virials) continue;
      accum virial[CENTROID_COUNT] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
      FOR(k, 3) {
        if (end_of(cluster, k, member) != 0) add_centroid_moment(virial, scaled(LENGTH_UNIT / 2, c.now[k]), pull[k]);
      }
      store_centroid_virial(centroid_virials, cluster.atom[member], virial);
    }
  }

#if TALLIES
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(tally, TALLY_COUNT, 0, block_tallies, scratch);
#endif
}

// Stores the positions of each cluster's four members relative to its first.
KERNEL outline_clusters(const int count, GLOBAL const Status* status, GLOBAL const ShakeCluster* clusters,
                        GLOBAL const int* device_index, GLOBAL const coord3* positions, GLOBAL accum3* outlines) {
  if (thread_index() >= count) return;
  const Periods periods = BOX_OF(status)->periods;
  const ShakeCluster cluster = clusters[thread_index()];
  FOR(member, 4) {
    outlines[(int64)thread_index() * 4 + member] = place_in_cluster(cluster, member, periods, device_index, positions);
  }
}
