// What the kernels share that give a thread to each of SHAKE's clusters.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/core/accum3.h"
#include "kernels/core/faults.h"
#include "kernels/core/lanes.h"
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"
#include "kernels/methods/records.h"

#define FOR(k, count) _Pragma("unroll") for (int k = 0; k < (count); ++k)

// These are a cluster's atoms. The first takes the place of any that is missing.
typedef struct {
  int count;
  // These are indices in the device's order.
  int index[4];
  accum mass[4];
  // These are the positions relative to the first atom, in length units.
  accum3 place[4];
} Members;

// Returns the vector from a cluster's first atom to the nearest image of a member, or 0 if that is missing.
DEVICE accum3 place_in_cluster(const ShakeCluster cluster, const int member, const Periods periods,
                               GLOBAL const int* device_index, GLOBAL const coord3* positions) {
  if (member == 0 || cluster.atom[member] < 0) return make_accum3(0, 0, 0);
  return nearest_displacement(positions[device_index[cluster.atom[0]]], positions[device_index[cluster.atom[member]]],
                              periods);
}

DEVICE Members members_of(const ShakeCluster cluster, const ShakeLaunch launch, GLOBAL const Status* status,
                          GLOBAL const int* device_index, GLOBAL const coord3* positions,
                          GLOBAL const PosType* postypes, GLOBAL const accum* masses) {
  const Periods periods = BOX_OF(status)->periods;
  Members m;
  m.count = 2 + (cluster.atom[2] >= 0) + (cluster.atom[3] >= 0);
  FOR(member, 4) {
    const int atom = member < m.count ? cluster.atom[member] : cluster.atom[0],
              i = m.index[member] = device_index[atom];
    m.mass[member] = masses[launch.mass_is_per_atom ? atom : type_of(postypes[i])];
    m.place[member] = scaled(1 / LENGTH_UNIT, place_in_cluster(cluster, member, periods, device_index, positions));
  }
  return m;
}

// Returns +1 for the member at which constraint k starts, -1 for that at which it ends, and 0 for any other.
DEVICE int end_of(const ShakeCluster cluster, const int k, const int member) {
  if (k == 2 && cluster.has_angle) return (member == 1) - (member == 2);
  return cluster.atom[k + 1] < 0 ? 0 : (member == 0) - (member == k + 1);
}

// Returns the difference of the members' vectors between the two ends of constraint k, or 0 if that is missing.
DEVICE accum3 across(const ShakeCluster cluster, const int k, const accum3* vectors) {
  accum3 difference = make_accum3(0, 0, 0);
  FOR(member, 4) difference = add_scaled(difference, end_of(cluster, k, member), vectors[member]);
  return difference;
}

// Sums the signed inverse masses of the atoms that constraints k and j have in common, in units of the first atom's.
DEVICE accum coupling_of(const ShakeCluster cluster, const int k, const int j, const accum* mass) {
  accum sum = 0;
  FOR(member, 4) sum += end_of(cluster, k, member) * end_of(cluster, j, member) * (mass[0] / mass[member]);
  return sum;
}

// Inverts the matrix of `count` constraints, whose other rows and columns are 0. Returns false if it is singular.
DEVICE bool invert_rows(accum3* rows, const int count, accum3* inverse_columns) {
  if (count < 2) rows[1].y = 1;
  if (count < 3) rows[2].z = 1;
  const accum determinant = dot_product(rows[0], cross_product(rows[1], rows[2]));
  if (determinant == 0) return false;
  FOR(k, 3) inverse_columns[k] = scaled(1 / determinant, cross_product(rows[(k + 1) % 3], rows[(k + 2) % 3]));
  return true;
}

// Clears the vectors of the members that are remote ghosts, so that only what is added goes to their owners.
DEVICE void drop_remote(const Members* m, const ShakeLaunch launch, accum3* vectors) {
  FOR(member, 4) {
    if (m->index[member] >= launch.owned) vectors[member] = make_accum3(0, 0, 0);
  }
}

// Stores a vector for each member: in `of_owned`, or for a remote ghost in `of_remote`, which starts at the first one.
DEVICE void store_members(const Members* m, const ShakeLaunch launch, const accum3* vectors, GLOBAL accum3* of_owned,
                          GLOBAL accum3* of_remote) {
  FOR(member, 4) {
    if (member >= m->count) continue;
    if (m->index[member] < launch.owned) {
      of_owned[m->index[member]] = vectors[member];
    } else {
      of_remote[m->index[member] - launch.owned] = vectors[member];
    }
  }
}
