// The matrix of the charges' interactions, and the vectors that the solver keeps. All are in the device's order.
//   H_ii = eta_i,  H_ij = 14.4 J(r_ij)
// Each thread of the neighbor list has its own part of a row. A column is an owned atom or a remote ghost, so periodic
// ghosts need no values of their own.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/core/lanes.h"
#include "kernels/core/status.h"
#include "kernels/neighbor/list_layout.h"
#include "potentials/qeq/records.cl"
#include "potentials/qeq/shielding.cl"

// Holds an atom's numbers in two vectors.
typedef struct __attribute__((aligned(2 * sizeof(accum)))) {
  accum first, second;
} Duo;

// The last word of a thread is padded with zeros.
typedef struct __attribute__((aligned(16))) {
  uint4 columns;
  real4 values;
} MatrixWord;

// Holds an entry of ACKS2's matrix X.
typedef struct {
  int column;
  real value;
} Coupling;

typedef struct {
  accum chi, eta;
} OfType;

// These are gamma_ij^-3, and the range of ACKS2's coupling.
typedef struct {
  real shielding, range;
} OfTypes;

// Holds what the iterations work on.
typedef struct {
  GLOBAL const MatrixWord* matrix;
  GLOBAL const int* word_counts;
  GLOBAL const Coupling* couplings;
  GLOBAL const int* coupling_counts;
  GLOBAL const int* inverse_columns;
  GLOBAL const real* inverse_values;
  // This is eta, or 0 for an atom outside the group.
  GLOBAL const accum* hardness;
  GLOBAL Duo *x, *r, *y, *p;
  // This has PARTS_OF_ROW terms for each atom.
  GLOBAL Duo* w;
  int owned, rows;
} Vectors;

// Without shuffles a row's threads would need barriers to add up their terms, so the next phase does that.
#define PARTS_OF_ROW (HAS_SHUFFLES ? 1 : THREADS_PER_ATOM)

DEVICE Duo make_duo(MEMBER_VALUE(accum) first, MEMBER_VALUE(accum) second) {
  const Duo result = {first, second};
  return result;
}

// Returns base + factor * v.
DEVICE Duo duo_plus(const Duo base, const accum factor, const Duo v) {
  return make_duo(base.first + factor * v.first, base.second + factor * v.second);
}

// Leaves a thread's term of its row in `w`. All threads of the block must call it.
DEVICE void store_part(GLOBAL Duo* w, const int thread, const int owned, Duo part) {
#if HAS_SHUFFLES
  part = make_duo(lane_sum(part.first, THREADS_PER_ATOM, 0), lane_sum(part.second, THREADS_PER_ATOM, 0));
  if (thread % THREADS_PER_ATOM != 0) return;
#endif
  if (thread / THREADS_PER_ATOM < owned) w[thread / (THREADS_PER_ATOM / PARTS_OF_ROW)] = part;
}

DEVICE Duo sum_of_parts(GLOBAL const Duo* w, const int i) {
  Duo sum = w[(int64)i * PARTS_OF_ROW];
  for (int k = 1; k < PARTS_OF_ROW; ++k) sum = duo_plus(sum, 1, w[(int64)i * PARTS_OF_ROW + k]);
  return sum;
}

// Returns a thread's term of H p, without the diagonal.
DEVICE Duo product_with_row(const Vectors v, const int thread) {
  Duo sum = {0, 0};
  int left = v.word_counts[thread];
  if (left == 0) return sum;
  // Each word is requested a turn ahead, to hide the latency of device memory.
  GLOBAL const MatrixWord* cursor = v.matrix + first_word_of_thread(thread, v.rows);
  MatrixWord next = *cursor;
  while (left > 0) {
    const MatrixWord word = next;
    cursor += LIST_TILE;
    if (--left > 0) next = *cursor;
    const Duo a = v.p[word.columns.x], b = v.p[word.columns.y], c = v.p[word.columns.z], d = v.p[word.columns.w];
    sum = duo_plus(duo_plus(sum, word.values.x, a), word.values.y, b);
    sum = duo_plus(duo_plus(sum, word.values.z, c), word.values.w, d);
  }
  return sum;
}

// Returns the column of a packed atom.
DEVICE int column_of(const int atom, const int atoms, GLOBAL const int2* periodic_ghosts) {
  return atom < atoms ? atom : periodic_ghosts[atom - atoms].x;
}

// `groups` is in the host's order, and null if the group has all atoms.
DEVICE bool is_member(const int atom, const int bits, GLOBAL const int* groups, GLOBAL const int* host_index) {
  return !groups || (groups[host_index[atom]] & bits) != 0;
}

// Returns the squared distance of two packed atoms, in the host's units.
DEVICE real squared_distance_between(const PosType a, const PosType b) {
  return squared_distance(separation(a, b)) * (LENGTH_UNIT * LENGTH_UNIT);
}

// Returns H_ij in eV, for a distance that is not 0 and within the cutoff.
DEVICE real interaction(const SolverLaunch launch, const real r_squared, const real shielding) {
  const real r = r_squared * reciprocal_root(r_squared);
  return REAL(14.4) * taper(r, launch.taper_start, launch.inverse_taper_width).value *
         quick_power(r * r_squared + shielding, -1 / REAL(3.0));
}

// Extrapolates an atom's last four solutions, of which the latest comes first, with a polynomial of degree 2 or 3.
DEVICE accum extrapolated(GLOBAL const accum* history, const int degree) {
  const accum guess = degree == 2 ? history[2] + 3 * (history[0] - history[1])
                                  : 4 * (history[0] + history[2]) - (6 * history[1] + history[3]);
  // LAMMPS leaves the history of a new atom as it finds the memory.
  return fabs(guess) < ACCUM(1e6) ? guess : 0;
}

DEVICE void remember(GLOBAL accum* history, const int width, const accum solution) {
  for (int k = width - 1; k > 0; --k) history[k] = history[k - 1];
  history[0] = solution;
}

// Ends a solve, and counts it if it has run out of iterations.
DEVICE void end_solve(GLOBAL SolverState* state, const SolverLaunch launch, const uint turn) {
  state->is_done = 1;
  if (max(state->iterations[0], state->iterations[1]) < launch.most_iterations) return;
  ++state->failures;
  state->turn_of_failure = turn;
}
