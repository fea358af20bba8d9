// The sums over one thread's pairs. They count whole pairs, and the force is in energy per length unit. What a kernel
// does not use, the compiler does not compute.
//
// Most cards are slow with doubles, so a loop keeps each sum in two reals: a few pairs' terms are added up in a partial
// sum, which is then carried over into the whole, as in Kahan, Commun ACM, 8, 40 (1965).
#pragma once

#include "kernels/forces/pair/pair_term.h"

typedef struct {
  accum3 force, aux_output;
  accum tally[TOTAL_COUNT];
} PairSums;

typedef struct {
  real3 force, aux_output;
  real tally[TOTAL_COUNT];
} PartialSums;

// So many tallies are carried over, and the rest stay partial sums. EAM's lists are short, and its loop has no
// registers to spare for a second set of sums.
#define CARRIED_TALLIES (READS_FP && !HAS_COULOMB ? 1 : TALLY_COUNT + HAS_COULOMB)

DEVICE PartialSums no_sums(void) {
  const PartialSums sums = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
  return sums;
}

DEVICE void add_pair(PartialSums* part, const PairResult pair) {
  if (HAS_AUX_OUTPUT) part->aux_output = real3_plus(part->aux_output, 1, pair.aux_output);
  part->force.x += pair.force.x, part->force.y += pair.force.y, part->force.z += pair.force.z;
  add_to_tally(part->tally, pair);
}

// Moves `part` into `whole`, and leaves in it what a float's rounding has lost.
DEVICE void carry(real* whole, real* part) {
  const real sum = *whole + *part;
  *part = sizeof(real) == 4 ? *part - (sum - *whole) : 0;
  *whole = sum;
}

DEVICE void carry_vector(real3* whole, real3* part) {
  carry(&whole->x, &part->x), carry(&whole->y, &part->y), carry(&whole->z, &part->z);
}

DEVICE void carry_over(PartialSums* whole, PartialSums* part) {
  carry_vector(&whole->force, &part->force);
  if (HAS_AUX_OUTPUT) carry_vector(&whole->aux_output, &part->aux_output);
#pragma unroll
  for (int k = 0; k < CARRIED_TALLIES; ++k) carry(&whole->tally[k], &part->tally[k]);
}

DEVICE accum3 joined_vector(const real3 whole, const real3 part) {
  return make_accum3((accum)whole.x + part.x, (accum)whole.y + part.y, (accum)whole.z + part.z);
}

DEVICE PairSums joined(const PartialSums whole, const PartialSums part) {
  PairSums sums;
  sums.force = joined_vector(whole.force, part.force);
  sums.aux_output = joined_vector(whole.aux_output, part.aux_output);
#pragma unroll
  for (int k = 0; k < TOTAL_COUNT; ++k)
    sums.tally[k] = k < CARRIED_TALLIES ? (accum)whole.tally[k] + part.tally[k] : part.tally[k];
  return sums;
}
