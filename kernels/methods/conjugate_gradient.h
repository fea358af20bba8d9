// The decisions of conjugate gradients and steepest descent, as a machine that is given one evaluation after another.
// The tests, their order and the constants follow LAMMPS's min_style cg and sd step for step, so that a minimization
// takes the CPU's steps. The equations are in lib/methods/conjugate_gradient.h.
#pragma once

#include "kernels/methods/descent.h"

BEGIN_SHARED

// An evaluation's sums go on with f.h and f.f_old.
enum { CG_ALONG_DIRECTION = NORM_COUNT, CG_ALONG_OLD_FORCE, CG_SUM_COUNT };
// The update of the direction gives f.h, f.f and the largest component of h.
enum { DIRECTION_SLOPE, DIRECTION_FORCE_SQUARED, DIRECTION_LARGEST, DIRECTION_SUM_COUNT };

// These codes name the line search, as min_modify line does.
enum { LINE_BACKTRACK, LINE_QUADRATIC, LINE_FORCEZERO };

// These codes say what the next evaluation is.
enum {
  // It is at the search's present step.
  CG_TRIAL,
  // It is at the minimum of the parabola.
  CG_VERTEX,
  // It is back at the start of a search that has failed.
  CG_RETREAT,
  // It is where a search has succeeded, after the box's reference has been reset there.
  CG_FOUND,
  // These two repeat the last one in doubles, after a search that has failed and after one that has succeeded.
  CG_RESTART,
  CG_RECHECK,
};

// Describes a point of a line search. The slope is f.h, which is -dE/dalpha, divided as the energies are.
SHARED_STRUCT(LinePoint) { accum step, energy, slope; };

// Holds the state of conjugate gradients.
SHARED_STRUCT(CgState) {
  MEMBER(Descent) descent;
  // These two are for the tasks.
  MEMBER(MoveAlong) move;
  MEMBER(UpdateDirection) update;
  // No coordinate moves further than this in one search (min_modify dmax).
  accum longest_move;
  accum direction[DIRECTION_SUM_COUNT];
  // These are the bound that the box puts on alpha, and the largest component of its part of the direction.
  accum longest_box_step, largest_box_component;
  // These are multiples of the direction: the search's alpha, its bound, where the atoms are, and forcezero's stride.
  accum step, longest_step, travelled, stride;
  MEMBER(LinePoint) origin, last;
  // This is one of the LINE_* codes.
  int line;
  int most_evaluations;
  // The direction starts over from the forces once in so many iterations.
  int restart_interval;
  // If this is set, a search that succeeds waits in the phase CG_FOUND; see lib/methods/box_search.h.
  int relaxes_box;
  // This is set until a search's first evaluation.
  int starts_search;
  // This is one of the CG_* codes above, and the next is the STOP_* code of a search that has failed.
  int phase, failure, padding;
};

SHARED_FUNCTION void go_to(MEMBER(CgState) * cg, const accum step, const int phase) {
  cg->move.distance = step - cg->travelled;
  cg->travelled = step;
  cg->phase = phase;
}

// Stops for this reason, unless the search can be tried again in doubles.
SHARED_FUNCTION void fail_search(MEMBER(CgState) * cg, const int reason) {
  cg->descent.stop = cg->descent.can_promote ? STOP_FOR_DOUBLES : reason;
  cg->phase = CG_RESTART;
}

SHARED_FUNCTION void give_up_search(MEMBER(CgState) * cg, const int reason) {
  cg->failure = reason;
  go_to(cg, ACCUM(0.0), CG_RETREAT);
}

SHARED_FUNCTION accum largest_in_direction(const MEMBER(CgState) * cg) {
  return fmax(cg->direction[DIRECTION_LARGEST], cg->largest_box_component);
}

// Sets the bound on alpha, and the first trial.
SHARED_FUNCTION void choose_first_step(MEMBER(CgState) * cg) {
  const accum largest = cg->direction[DIRECTION_LARGEST];
  cg->longest_step = largest > 0 ? fmin(cg->longest_box_step, cg->longest_move / largest) : cg->longest_box_step;
  if (cg->line == LINE_FORCEZERO) {
    // The slope promises a tenth of the energy for this step.
    const accum guess = fmax(ACCUM(1e-28), ACCUM(0.1) * fabs(cg->origin.energy) / cg->origin.slope);
    cg->step = cg->stride = fmin(guess, cg->longest_step / 2);
  } else {
    cg->step = cg->longest_step = fmin(ACCUM(1.0), cg->longest_step);
  }
}

SHARED_FUNCTION void start_search(MEMBER(CgState) * cg) {
  cg->origin.energy = cg->descent.energy;
  cg->origin.slope = cg->direction[DIRECTION_SLOPE] / cg->descent.energy_divisor;
  if (!(cg->origin.slope > 0)) {
    fail_search(cg, STOP_UPHILL);
  } else if (largest_in_direction(cg) == 0) {
    fail_search(cg, STOP_NO_FORCE);
  } else {
    choose_first_step(cg);
    cg->starts_search = 1;
    cg->last = cg->origin;
    cg->travelled = 0;
    go_to(cg, cg->step, CG_TRIAL);
  }
}

// Ends the iteration and asks for the next direction, unless the forces have converged.
SHARED_FUNCTION void turn_direction(MEMBER(CgState) * cg, const accum* sums) {
  end_iteration(&cg->descent, sums);
  const accum beta =
      fmax(ACCUM(0.0), (sums[NORM_TWO] - sums[CG_ALONG_OLD_FORCE]) / cg->direction[DIRECTION_FORCE_SQUARED]);
  const bool forgets = (cg->descent.iterations + 1) % cg->restart_interval == 0;
  const bool leads_uphill = sums[NORM_TWO] + beta * sums[CG_ALONG_DIRECTION] <= 0;
  cg->update.beta = forgets || leads_uphill ? 0 : beta;
  cg->update.is_due = cg->descent.stop == STOP_NONE;
}

SHARED_FUNCTION void accept_step(MEMBER(CgState) * cg, const accum* sums) {
  MEMBER(Descent)* descent = &cg->descent;
  if (descent->evaluations >= cg->most_evaluations) {
    descent->stop = STOP_EVALUATIONS;
  } else if (is_lost_in_noise(descent)) {
    descent->stop = STOP_FOR_DOUBLES;
    cg->phase = CG_RECHECK;
  } else if (energy_changed_less_than(descent, descent->energy_tolerance)) {
    descent->stop = STOP_ENERGY_TOLERANCE;
  } else {
    turn_direction(cg, sums);
  }
}

SHARED_FUNCTION void finish_search(MEMBER(CgState) * cg, const accum* sums) {
  if (cg->relaxes_box) {
    cg->phase = CG_FOUND;
  } else {
    accept_step(cg, sums);
  }
}

SHARED_FUNCTION MEMBER(LinePoint) present_point(const MEMBER(CgState) * cg, const accum* sums) {
  const MEMBER(LinePoint) here = {cg->step, cg->descent.energy, sums[CG_ALONG_DIRECTION] / cg->descent.energy_divisor};
  return here;
}

// Sends the atoms to the minimum of the parabola, or gives up. Returns false if it does neither.
SHARED_FUNCTION bool interpolate(MEMBER(CgState) * cg, const accum* sums) {
  // Smaller slopes, and changes of slope, count as none.
  const accum least_slope = ACCUM(1e-28);
  // The parabola is trusted if it predicts the energy this well.
  const accum parabola_tolerance = ACCUM(0.1);
  const MEMBER(LinePoint) last = cg->last;
  const MEMBER(LinePoint) here = present_point(cg, sums);
  if (fabs(here.slope) < least_slope || fabs(here.slope - last.slope) < least_slope) {
    give_up_search(cg, STOP_NO_CURVATURE);
    return true;
  }
  cg->last = here;
  const accum span = here.step - last.step;
  const accum traced_back = here.energy + span * (here.slope + last.slope) / 2;
  const accum vertex = here.step - span * here.slope / (here.slope - last.slope);
  if (!(fabs(1 - traced_back / last.energy) <= parabola_tolerance && vertex > 0 && vertex < cg->longest_step))
    return false;
  go_to(cg, vertex, CG_VERTEX);
  return true;
}

// Takes the present point if it is low enough, or else halves the step.
SHARED_FUNCTION void judge_step(MEMBER(CgState) * cg, const accum* sums) {
  // A step is good if it gains this fraction of what the slope promises.
  const accum sufficient_fraction = ACCUM(0.4);
  // Smaller changes of energy count as none.
  const accum least_energy = ACCUM(1e-8);
  const accum gain = cg->origin.energy - cg->descent.energy;
  const accum wanted_gain = sufficient_fraction * cg->step * cg->origin.slope;
  if (cg->phase == CG_VERTEX) cg->last.energy = cg->descent.energy;
  if ((cg->phase == CG_VERTEX && -gain < least_energy) || gain >= wanted_gain) {
    finish_search(cg, sums);
    return;
  }
  cg->step /= 2;
  if (wanted_gain > least_energy) {
    go_to(cg, cg->step, CG_TRIAL);
  } else {
    give_up_search(cg, cg->line == LINE_BACKTRACK && gain > 0 ? STOP_ENERGY_TOLERANCE : STOP_NO_STEP);
  }
}

// Takes the present point if its slope is small, or else strides towards the slope's zero. A stride that has raised the
// energy or passed the zero is taken back, and `last` is then where the next one starts.
SHARED_FUNCTION void seek_zero_of_slope(MEMBER(CgState) * cg, const accum* sums) {
  // A smaller rise of the energy counts as none.
  const accum least_rise = ACCUM(1e-12);
  // The search ends once the slope has fallen to this fraction.
  const accum small_fraction = ACCUM(0.1);
  // Without a zero to aim at, a stride is at most so many times as long as the last, or shrinks by this factor.
  const accum most_growth = ACCUM(4.0), shrinkage = ACCUM(0.1);
  // The search fails once a stride moves nothing further than this.
  const accum least_move = ACCUM(1e-14);
  const MEMBER(LinePoint) last = cg->last;
  const MEMBER(LinePoint) here = present_point(cg, sums);
  const bool has_risen = here.energy - last.energy >= least_rise;
  if (!has_risen && fabs(here.slope / cg->origin.slope) <= small_fraction) {
    finish_search(cg, sums);
    return;
  }
  if (has_risen || here.slope < 0) {
    cg->step -= cg->stride;
    cg->stride *= here.slope < 0 ? last.slope / (last.slope - here.slope) : shrinkage;
    if (largest_in_direction(cg) * cg->stride <= least_move) {
      give_up_search(cg, STOP_NO_STEP);
      return;
    }
  } else {
    cg->stride *= last.slope > here.slope ? fmin(most_growth, here.slope / (last.slope - here.slope)) : most_growth;
    cg->last = here;
  }
  if (cg->step + cg->stride > cg->longest_step) {
    finish_search(cg, sums);
    return;
  }
  cg->step += cg->stride;
  go_to(cg, cg->step, CG_TRIAL);
}

// Begins an iteration, and leaves its first move.
SHARED_FUNCTION void begin_cg_iteration(MEMBER(CgState) * cg) {
  count_iteration(&cg->descent);
  start_search(cg);
}

// Takes an evaluation. It then stops, leaves the next move, or asks for an update of the direction.
SHARED_FUNCTION void take_cg_evaluation(MEMBER(CgState) * cg, const accum energy, const accum* sums) {
  ++cg->descent.evaluations;
  cg->descent.energy = energy / cg->descent.energy_divisor;
  cg->starts_search = 0;
  if (cg->phase == CG_RETREAT) {
    fail_search(cg, cg->failure);
  } else if (cg->phase == CG_FOUND) {
    // LAMMPS does not count this one.
    --cg->descent.evaluations;
    accept_step(cg, sums);
  } else if (cg->phase == CG_RESTART) {
    cg->descent.previous_energy = cg->descent.energy;
    cg->update.beta = 0;
    cg->update.is_due = 1;
  } else if (cg->phase == CG_RECHECK) {
    turn_direction(cg, sums);
  } else if (cg->line == LINE_FORCEZERO) {
    seek_zero_of_slope(cg, sums);
  } else if (cg->phase == CG_VERTEX || cg->line == LINE_BACKTRACK || !interpolate(cg, sums)) {
    judge_step(cg, sums);
  }
}

// Takes the sums of an update of the direction. Within an iteration, the search then starts over.
SHARED_FUNCTION void take_cg_direction(MEMBER(CgState) * cg, const accum* sums) {
  cg->update.is_due = 0;
  for (int k = 0; k < DIRECTION_SUM_COUNT; ++k) cg->direction[k] = sums[k];
  if (cg->descent.is_iterating) start_search(cg);
}

END_SHARED
