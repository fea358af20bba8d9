// The counters and stopping tests that the minimizers share. The host and the device run the same functions, always in
// doubles; see lib/methods/minimizer.h.
#pragma once

#include "kernels/ops/descent_records.h"

#ifndef DEVICE
#include <cmath>
#endif

BEGIN_SHARED

// These codes say why a minimizer has stopped.
enum {
  STOP_NONE,
  STOP_UPHILL,
  STOP_NO_FORCE,
  STOP_NO_STEP,
  STOP_NO_CURVATURE,
  STOP_ALWAYS_UPHILL,
  STOP_ENERGY_TOLERANCE,
  STOP_FORCE_TOLERANCE,
  STOP_EVALUATIONS,
  // The method goes on once it has been given the same evaluation in double precision.
  STOP_FOR_DOUBLES,
};

// An evaluation's sums start with the squares of the forces' norms two, max and inf of min_modify.
enum { NORM_TWO, NORM_MAX, NORM_INF, NORM_COUNT };

// Holds what every minimizer keeps.
SHARED_STRUCT(Descent) {
  // The second is the energy at the start of the iteration. Both have been divided by `energy_divisor`.
  accum energy, previous_energy, energy_divisor;
  accum energy_tolerance, force_tolerance;
  // The potential energy exceeds the sums of the force terms by this constant.
  accum energy_offset;
  // This is one of the NORM_* codes, and the next one of the STOP_* codes.
  int norm, stop;
  int iterations, evaluations;
  // This is 0 between two iterations.
  int is_iterating;
  // This says whether the forces are computed in floats, and could be in doubles.
  int can_promote;
  // The device pauses before the first evaluation of this iteration.
  int iteration_for_host, padding;
};

SHARED_FUNCTION void count_iteration(MEMBER(Descent) * descent) {
  ++descent->iterations;
  descent->is_iterating = 1;
  descent->previous_energy = descent->energy;
}

// Returns whether |E - E_previous| < tolerance (|E| + |E_previous| + 1e-8) / 2, which is LAMMPS's test for etol.
SHARED_FUNCTION bool energy_changed_less_than(const MEMBER(Descent) * descent, const accum tolerance) {
  const accum size = (fabs(descent->energy) + fabs(descent->previous_energy) + ACCUM(1e-8)) / 2;
  return fabs(descent->energy - descent->previous_energy) < tolerance * size;
}

// Returns whether the last change of energy is too small for floats to judge against the tolerance.
SHARED_FUNCTION bool is_lost_in_noise(const MEMBER(Descent) * descent) {
  // Relative changes of energy below this are not safe from the rounding of floats.
  const accum noise = ACCUM(1e-6);
  return descent->can_promote && descent->energy_tolerance < 10 * noise && energy_changed_less_than(descent, noise);
}

// Ends the iteration, and stops if the chosen norm of the forces is below the tolerance.
SHARED_FUNCTION void end_iteration(MEMBER(Descent) * descent, const accum* norms) {
  const accum tolerance = descent->force_tolerance;
  descent->is_iterating = 0;
  if (tolerance > 0 && norms[descent->norm] < tolerance * tolerance) descent->stop = STOP_FORCE_TOLERANCE;
}

END_SHARED
