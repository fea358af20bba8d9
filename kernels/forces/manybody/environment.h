// What a potential is given if each atom's energy depends on all its neighbors at once, and what it gives back:
//   E = sum over centers i of E_i(d_1, d_2, ...),  with d_j = x_j - x_i
// The potential defines EnvironmentParameters, the type of its parameters' start, and
//   real environment_term(const Environment around, GLOBAL const EnvironmentParameters* p)
// CENTER_THREADS threads share a center. The function returns the thread's share of E_i, and passes its shares of
// dE_i/dd_j to add_gradient. All lengths are in length units.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/core/lanes.h"
#include "kernels/forces/manybody/scatter.h"
#include "kernels/forces/manybody/virial.h"

// The host says how many centers fit into a block's local memory.
#define CENTER_THREADS (BLOCK_SIZE / CENTERS_PER_BLOCK)

// The neighbors are sorted by distance. A squared distance may still exceed a later one by less than this factor.
#define SORTING_SLACK REAL(1.001)

// `separation` is d_j, and then its square.
typedef struct {
  real4 separation;
  int element;
} Neighbor;

// Holds what one thread has added up for its center. `totals` has the whole virial, and `tally` the center's own part,
// which the potential sees to. `fits` is lowered if a number is too large for the sums.
typedef struct {
  real force[3], totals[TALLY_COUNT], tally[TALLY_COUNT];
  bool fits;
} CenterSums;

// Says where forces and tallies are scattered. `atom_tallies` is null unless they are wanted.
typedef struct {
  ScatterFormat format;
  GLOBAL const int2* periodic_ghosts;
  GLOBAL int64* forces;
  GLOBAL int64* atom_tallies;
} Receivers;

// Holds a center and its `count` neighbors. A neighbor's rank is its place in the order of distances.
typedef struct {
  int element, lane, count;
  PosType postype;
  GLOBAL const PosType* postypes;
  GLOBAL const int* element_of_type;
  LOCAL int* atoms;
  // These two hold the first NEAREST_NEIGHBORS ranks, and zeros in place of those that the center lacks.
  LOCAL real4* separations;
  LOCAL int* elements;
  LOCAL accum* scratch;
  Receivers receivers;
  CenterSums* sums;
} Environment;

// Returns any packed atom as a neighbor of the center.
DEVICE Neighbor neighbor_from(const PosType postype, const Environment around) {
  const real3 d = separation(postype, around.postype);
  const Neighbor neighbor = {{d.x, d.y, d.z, squared_distance(d)},
                             ONE_ELEMENT ? 0 : around.element_of_type[type_of(postype)]};
  return neighbor;
}

// These three return the neighbor of a rank that is below NEAREST_NEIGHBORS, that is not, or that may be either.
DEVICE Neighbor near_neighbor(const Environment around, const int rank) {
  const Neighbor neighbor = {around.separations[rank], ONE_ELEMENT ? 0 : around.elements[rank]};
  return neighbor;
}
DEVICE Neighbor far_neighbor(const Environment around, const int rank) {
  return neighbor_from(around.postypes[around.atoms[rank]], around);
}
DEVICE Neighbor any_neighbor(const Environment around, const int rank) {
  if (rank < NEAREST_NEIGHBORS) return near_neighbor(around, rank);
  return far_neighbor(around, rank);
}

// Returns the atom whose sums stand for a neighbor's.
DEVICE int receiver_of(const Environment around, const int rank) {
  const int atom = around.atoms[rank], receivers = around.receivers.format.atoms;
  return atom < receivers ? atom : around.receivers.periodic_ghosts[atom - receivers].x;
}

// Adds `count` numbers to an atom's sums.
DEVICE void scatter_row(const Environment around, GLOBAL int64* sums, const int atom, const real* row,
                        const int count) {
#pragma unroll
  for (int k = 0; k < count; ++k) around.sums->fits &= scatter(sums, around.receivers.format, k, atom, row[k]);
}

// Turns a part of the gradient at the neighbor with this rank and separation into forces on it and on the center. The
// virial gets the components that LAMMPS takes from positions times forces.
DEVICE void add_gradient(const Environment around, const int rank, const real3 d, const real3 g) {
  const real force[3] = {-g.x, -g.y, -g.z};
  scatter_row(around, around.receivers.forces, receiver_of(around, rank), force, 3);
  around.sums->force[0] += g.x, around.sums->force[1] += g.y, around.sums->force[2] += g.z;
  real* totals = around.sums->totals;
  totals[1] -= d.x * g.x, totals[2] -= d.y * g.y, totals[3] -= d.z * g.z;
  totals[4] -= d.x * g.y, totals[5] -= d.x * g.z, totals[6] -= d.y * g.z;
}

DEVICE bool wants_atom_tallies(const Environment around) { return TALLIES && around.receivers.atom_tallies; }

// Adds a tally to a neighbor's own.
DEVICE void give_tally(const Environment around, const int rank, const real* tally) {
  scatter_row(around, around.receivers.atom_tallies, receiver_of(around, rank), tally, TALLY_COUNT);
}

// Gives each of a center's threads the sums of all their `values`. Every thread of the block must call it.
DEVICE void sum_over_center(const Environment around, real* values, const int count) {
#if CENTER_THREADS > SHUFFLE_LANES
#pragma unroll 1
  for (int k = 0; k < count; ++k) {
    around.scratch[local_index()] = values[k];
    block_barrier();
    accum sum = 0;
    for (int lane = 0; lane < CENTER_THREADS; ++lane) sum += around.scratch[local_index() - around.lane + lane];
    values[k] = sum;
    block_barrier();
  }
#else
#pragma unroll
  for (int k = 0; k < count; ++k) {
#if CUDA_LANGUAGE
    // A float takes half the shuffles of an accum.
#pragma unroll
    for (int distance = 1; distance < CENTER_THREADS; distance *= 2) values[k] += lane_xor(values[k], distance);
#else
    values[k] = lane_sum(values[k], CENTER_THREADS, around.scratch);
#endif
  }
#endif
}
