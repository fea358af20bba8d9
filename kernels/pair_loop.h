// The one loop over an atom's neighbors. The potential's formula comes before this file.
#pragma once

#include "kernels/lanes.h"
#include "kernels/list_layout.h"
#include "kernels/pair_formula.h"
#include "kernels/site.h"

typedef struct {
  GLOBAL const Site* sites;
  GLOBAL const uint4* list;
  GLOBAL const int* counts;
  GLOBAL const PairParameters* parameters;
  GLOBAL const real4* tables;
  GLOBAL const real* field;
  GLOBAL int* faults;
} PairInputs;

// Over whole pairs; the force is in energy per length unit. What a kernel does not use, the compiler does not compute.
typedef struct {
  Vector force;
  accum tally[TALLY_COUNT];
} PairSums;

DEVICE real special_weight(const uint entry, const PairLaunch launch) {
  const uint level = entry >> SPECIAL_SHIFT;
  // Indexing the array would move the launch record out of constant memory.
  return level == 0   ? 1
         : level == 1 ? launch.special_weight[1]
         : level == 2 ? launch.special_weight[2]
                      : launch.special_weight[3];
}

// Adds one word's four pairs. They are summed as reals first, which spares three quarters of the wide additions.
DEVICE void add_word(PairSums* sums, const uint4 word, const int i, const Site center, Pair pair,
                     const PairParameters uniform, const PairInputs in, const PairLaunch launch) {
  const uint entries[ENTRIES_PER_WORD] = {word.x, word.y, word.z, word.w};
  Separation force = {0, 0, 0};
  real tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const uint j = HAS_SPECIAL_WEIGHTS ? entries[k] & ((1u << SPECIAL_SHIFT) - 1) : entries[k];
    const Site neighbor = in.sites[j];
#if UNIFORM_PARAMETERS
    const PairParameters p = uniform;
#else
    const PairParameters p = in.parameters[type_of(center) * launch.types + type_of(neighbor)];
#endif
    const Separation d = separation(center, neighbor);
    const real r_squared = squared_distance(d);
    const bool interacts = r_squared < p.cutoff_squared && j != (uint)i;
    // Without a branch, the four pairs' loads overlap. Idle lanes all read the same table entry.
    pair.r_squared = interacts ? r_squared : p.cutoff_squared;
    pair.lost_square = interacts ? lost_square(center, neighbor, r_squared) : 0;
#if READS_FIELD
    pair.neighbor_field = in.field[j];
#endif
    const PairTerm term = pair_term(p, pair);
    const real weight = HAS_SPECIAL_WEIGHTS ? special_weight(entries[k], launch) : 1;
    const real strength = interacts ? weight * term.force_over_r : 0;
    const Separation f = {strength * d.x, strength * d.y, strength * d.z};
    force.x += f.x, force.y += f.y, force.z += f.z;
    tally[0] += interacts ? weight * term.energy : 0;
    tally[1] += f.x * d.x, tally[2] += f.y * d.y, tally[3] += f.z * d.z;
    tally[4] += f.x * d.y, tally[5] += f.x * d.z, tally[6] += f.y * d.z;
  }
  sums->force.x += force.x, sums->force.y += force.y, sums->force.z += force.z;
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) sums->tally[k] += tally[k];
}

// This thread's share of atom i's neighbors; nothing if it is not active.
DEVICE PairSums sum_over_neighbors(const int i, const bool active, const PairInputs in, const PairLaunch launch) {
  PairSums sums = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0}};
  if (!active) return sums;
  const Site center = in.sites[i];
  const PairParameters uniform = in.parameters[0];
  const Pair pair = {0, 0, READS_FIELD ? in.field[i] : 0, 0, in.tables, in.faults};
  const int lane = thread_index() % THREADS_PER_ATOM;
  int words_left = (words_for(in.counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM;
  if (words_left == 0) return sums;

  // Each word is requested a turn ahead, to hide the latency of device memory.
  GLOBAL const uint4* cursor = in.list + first_word_of_thread(thread_index(), launch.rows);
  uint4 next = stream_word(cursor);
  while (words_left-- > 0) {
    const uint4 word = next;
    cursor += LIST_TILE;
    if (words_left > 0) next = stream_word(cursor);
    add_word(&sums, word, i, center, pair, uniform, in, launch);
  }
  return sums;
}
