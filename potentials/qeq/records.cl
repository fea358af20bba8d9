// What the host and the kernels share about the solver for the charges.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// An iteration of conjugate gradients has four phases, each of which needs the last one's results of other atoms:
//   UPDATE        x += alpha p,  r -= alpha w
//   PRECONDITION  the preconditioner's product with r, or its first half
//   DIRECT        p = (the preconditioned r) + beta p
//   MULTIPLY      w = A p
enum { PHASE_UPDATE, PHASE_PRECONDITION, PHASE_DIRECT, PHASE_MULTIPLY, SOLVER_PHASES };

enum {
  // A phase sums at most so many numbers over the atoms.
  SOLVER_SUMS = 6,
  // A row of the approximate inverse has the atom itself, and then its nearest neighbors.
  INVERSE_SLOTS = 16,
  // The blocks of a launch count among themselves in three ints, each in a cache line of its own.
  TICKETS_TAKEN = 0,
  TICKETS_SERVED = 32,
  OPEN_PHASE = 64,
  COUNTER_INTS = 96,
};

// This lies among the scalars. The arrays have a place for each of two systems.
SHARED_STRUCT(SolverState) {
  accum alpha[2], beta[2];
  // These are r . (the preconditioned r), the length of the right-hand side, and sums of the solution over the atoms.
  accum gamma[2], scale[2], totals[2];
  // Like LAMMPS, these count the product with the guess as the first iteration.
  int iterations[2];
  int is_active[2];
  int is_done;
  // These tell of the solves that have run out of iterations, since the state was made.
  int failures;
  unsigned turn_of_failure;
};

SHARED_STRUCT(SolverLaunch) {
  accum tolerance;
  // An atom outside the group stands in each system with this share of its charge.
  accum outside_shares[2];
  // These are in the host's units.
  real cutoff_squared, taper_start, inverse_taper_width, softness;
  int owned, atoms, types, group_bits;
  // The list and the matrix have so many words for each thread.
  int rows;
  int most_iterations, history_width;
  // A phase is cut into so many chunks. A heavy one has the list's threads, and a light one a thread for each atom.
  int light_chunks, heavy_chunks;
  int state_offset, slot;
};

END_SHARED
