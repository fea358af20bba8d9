// The decisions of FIRE and of its forerunner QuickMin, as a machine that is given one evaluation after another. The
// tests and their order follow LAMMPS's min_style fire and quickmin step for step, so that a minimization takes the
// CPU's steps. The equations and papers are in lib/methods/fire.h.
#pragma once

#include "kernels/methods/descent.h"

BEGIN_SHARED

// An evaluation's sums go on with v.f, v.v, and the largest components of v and of f / m.
enum { FIRE_POWER = NORM_COUNT, FIRE_SPEED_SQUARED, FIRE_FASTEST, FIRE_ACCELERATION, FIRE_SUM_COUNT };

// These codes name the way in which the velocities are steered.
enum { FIRE_PLAIN, FIRE_BIAS_CORRECTED, FIRE_QUICKMIN };

// These codes name the integrator, as min_modify integrator does.
enum { FIRE_SEMI_IMPLICIT_EULER, FIRE_VERLET, FIRE_LEAPFROG, FIRE_EXPLICIT_EULER };

// These codes say what the next evaluation is.
enum {
  // It comes before the first iteration.
  FIRE_START,
  // The atoms have stopped, and the iteration's step is still to come.
  FIRE_AT_REST,
  // It follows the iteration's step.
  FIRE_MOVED,
  // It repeats that one in doubles.
  FIRE_RECHECK,
};

// Holds the parameters of min_modify, in the host's units.
SHARED_STRUCT(FireSettings) {
  accum timestep, shortest_timestep, longest_timestep, timestep_growth, timestep_shrinkage;
  accum alpha, alpha_shrinkage;
  // No coordinate moves further than this in one step (dmax).
  accum longest_move;
  // Multiplied by force over mass, this gives the acceleration (LAMMPS's ftm2v).
  accum acceleration_unit;
  int variant, scheme;
  // The timestep grows only after this many steps downhill (delaystep).
  int delay;
  // If this is set, the timestep does not shrink in the first `delay` steps (initialdelay).
  int delays_at_start;
  // If this is set, a stop takes the atoms half a step back (halfstepback).
  int steps_back;
  // More stops in a row than this end the minimization (vdfmax). 0 sets no limit.
  int most_stops;
};

// Holds the state of FIRE.
SHARED_STRUCT(FireState) {
  MEMBER(Descent) descent;
  // These two are for the tasks before and after the next forces.
  MEMBER(FireMove) move;
  MEMBER(FireKick) kick;
  MEMBER(FireSettings) settings;
  accum timestep, alpha;
  // These are the sums of the last evaluation.
  accum sums[FIRE_SUM_COUNT];
  int phase, last_stop, stops_in_a_row, padding;
};

// Returns whether the last stop is more than `delay` steps ago. Only then does a small change of energy mean that the
// minimum is near.
SHARED_FUNCTION bool has_gathered_speed(const MEMBER(FireState) * fire) {
  return fire->descent.iterations - fire->last_stop > fire->settings.delay;
}

// Leaves a step with this mixing. The timestep is shortened if a coordinate of this speed would move too far.
SHARED_FUNCTION void plan_step(MEMBER(FireState) * fire, const accum of_velocity, const accum of_force,
                               const accum speed) {
  const int scheme = fire->settings.scheme;
  const accum longest = fire->settings.longest_move;
  const accum time = fire->timestep * speed > longest ? longest / speed : fire->timestep;
  const accum kick = (scheme == FIRE_VERLET ? time / 2 : time) * fire->settings.acceleration_unit;
  const bool kicks_last = scheme == FIRE_EXPLICIT_EULER;
  const MEMBER(FireMove)
      move = {kicks_last ? 0 : kick, of_velocity, of_force, time, 1, kicks_last ? kick : 0, 0, 0, 0, 0};
  fire->move = move;
  fire->kick.time = scheme == FIRE_VERLET ? kick : 0;
  fire->phase = FIRE_MOVED;
}

// Leaves a move that stops the atoms, unless that has happened too often in a row.
SHARED_FUNCTION void plan_stop(MEMBER(FireState) * fire) {
  const MEMBER(FireSettings)* settings = &fire->settings;
  fire->last_stop = fire->descent.iterations;
  if (fire->descent.iterations >= settings->delay || !settings->delays_at_start) {
    fire->alpha = settings->alpha;
    if (fire->timestep * settings->timestep_shrinkage >= settings->shortest_timestep)
      fire->timestep *= settings->timestep_shrinkage;
  }
  if (++fire->stops_in_a_row > settings->most_stops && settings->most_stops > 0)
    fire->descent.stop = STOP_ALWAYS_UPHILL;
  MEMBER(FireMove) move = {0, 1, 0, settings->steps_back ? -fire->timestep / 2 : 0, 0, 0, 0, 0, 0, 0};
  fire->phase = FIRE_AT_REST;
  if (settings->variant == FIRE_BIAS_CORRECTED) {
    // It needs no forces to limit the timestep, and so takes the step from rest at once, with the old ones.
    plan_step(fire, ACCUM(1.0), ACCUM(0.0), ACCUM(0.0));
    move.second_kick = fire->move.first_kick + fire->move.second_kick;
    move.second_time = settings->scheme == FIRE_EXPLICIT_EULER ? 0 : fire->timestep;
  }
  fire->move = move;
}

// Leaves a step of ABC-FIRE with FIRE's mixing for this alpha. It limits each velocity, and not the timestep.
SHARED_FUNCTION void plan_corrected_step(MEMBER(FireState) * fire, const accum alpha, const accum ratio) {
  const accum bias = 1 - pow(1 - alpha, (accum)(fire->descent.iterations - fire->last_stop));
  plan_step(fire, (1 - alpha) / bias, alpha * ratio / bias, ACCUM(0.0));
  fire->move.speed_limit = fire->settings.longest_move / fire->timestep;
  fire->move.limits_speed = 1;
}

// Leaves a step of QuickMin, which keeps only the part of the velocity that points along the force.
SHARED_FUNCTION void plan_projected_step(MEMBER(FireState) * fire) {
  const accum* sums = fire->sums;
  const bool is_uphill = sums[FIRE_POWER] < 0;
  if (is_uphill) fire->last_stop = fire->descent.iterations;
  const accum of_force = is_uphill || sums[NORM_TWO] == 0 ? 0 : sums[FIRE_POWER] / sums[NORM_TWO];
  plan_step(fire, ACCUM(0.0), of_force, of_force * sqrt(sums[NORM_INF]));
}

// Begins an iteration, and leaves its first move.
SHARED_FUNCTION void begin_fire_iteration(MEMBER(FireState) * fire) {
  // A smaller sum of squared forces gives no direction to steer in.
  const accum least_force_squared = ACCUM(1e-20);
  // The correction of ABC-FIRE diverges as alpha goes to 0.
  const accum least_corrected_alpha = ACCUM(1e-10);
  const accum* sums = fire->sums;
  const bool is_corrected = fire->settings.variant == FIRE_BIAS_CORRECTED;
  count_iteration(&fire->descent);
  if (fire->settings.variant == FIRE_QUICKMIN) {
    plan_projected_step(fire);
    return;
  }
  if (!(sums[FIRE_POWER] > 0)) {
    plan_stop(fire);
    return;
  }
  fire->stops_in_a_row = 0;
  if (is_corrected) fire->alpha = fmax(fire->alpha, least_corrected_alpha);
  const accum alpha = fire->alpha;
  if (has_gathered_speed(fire)) {
    fire->timestep = fmin(fire->timestep * fire->settings.timestep_growth, fire->settings.longest_timestep);
    fire->alpha *= fire->settings.alpha_shrinkage;
  }
  const accum ratio = sums[NORM_TWO] > least_force_squared ? sqrt(sums[FIRE_SPEED_SQUARED] / sums[NORM_TWO]) : 0;
  if (is_corrected) {
    plan_corrected_step(fire, alpha, ratio);
  } else {
    plan_step(fire, 1 - alpha, alpha * ratio, sums[FIRE_FASTEST]);
  }
}

// Takes an evaluation. It then stops, leaves the next move, or ends the iteration.
SHARED_FUNCTION void take_fire_evaluation(MEMBER(FireState) * fire, const accum energy, const accum* sums) {
  MEMBER(Descent)* descent = &fire->descent;
  ++descent->evaluations;
  for (int k = 0; k < FIRE_SUM_COUNT; ++k) fire->sums[k] = sums[k];
  fire->kick.time = 0;
  if (fire->phase == FIRE_START) return;
  if (fire->phase == FIRE_AT_REST) {
    // Atoms at rest are judged by the speed that they are about to get.
    plan_step(fire, ACCUM(1.0), ACCUM(0.0),
              fire->timestep * fire->settings.acceleration_unit * sums[FIRE_ACCELERATION]);
    return;
  }
  descent->energy = energy / descent->energy_divisor;
  // QuickMin's step from rest moves no atom, so its energy says nothing about the minimum.
  const bool has_moved = fire->move.of_velocity != 0 || fire->move.of_force != 0;
  if (has_moved && is_lost_in_noise(descent)) {
    descent->stop = STOP_FOR_DOUBLES;
    fire->phase = FIRE_RECHECK;
  } else if (fire->phase == FIRE_MOVED && has_gathered_speed(fire) &&
             energy_changed_less_than(descent, descent->energy_tolerance)) {
    descent->stop = STOP_ENERGY_TOLERANCE;
  } else {
    end_iteration(descent, sums);
  }
}

END_SHARED
