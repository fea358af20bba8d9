// The one loop over an atom's neighbors. The potential's formulas come before this file.
#pragma once

#include "kernels/lanes.h"
#include "kernels/list_layout.h"
#include "kernels/pair_parameters.h"
#include "kernels/site.h"

typedef struct {
  GLOBAL const Site* sites;
  GLOBAL const uint4* list;
  GLOBAL const int* counts;
  GLOBAL const VaryingWords* parameters;
  GLOBAL const real4* tables;
  GLOBAL const real* field;
  GLOBAL int* faults;
  GLOBAL const real* charges;
  // Where DISPLACED charges sit.
  GLOBAL const Site* charge_sites;
} PairInputs;

// Over whole pairs; the force is in energy per length unit. What a kernel does not use, the compiler does not compute.
typedef struct {
  Vector force;
  accum tally[TOTAL_COUNT];
} PairSums;

// The same for a few pairs. Summing them as reals first spares most of the wide additions.
typedef struct {
  Separation force;
  real tally[TOTAL_COUNT];
} PartialSums;

typedef struct {
  uint index;
  Site site, charge_site;
  real field, charge;
} PairCenter;

// Indexing the array would move the launch record out of constant memory.
#define WEIGHT_AT(level, weights) \
  ((level) == 0 ? 1 : (level) == 1 ? (weights)[0] : (level) == 2 ? (weights)[1] : (weights)[2])

// Without a branch, the loads of a word's four pairs overlap.
DEVICE void add_pair(PartialSums* sums, const uint j, const uint level, const PairCenter center,
                     const PairRecord uniform, const PairInputs in, const PairLaunch launch) {
  const Site neighbor = in.sites[j];
  const PairRecord p = record_of(uniform, in.parameters + type_of(center.site) * launch.types + type_of(neighbor));
  Separation d = separation(center.site, neighbor);
  const real r_squared = squared_distance(d), weight = WEIGHT_AT(level, launch.special_weight);
  const bool is_near = r_squared < p.main.cutoff_squared && j != center.index;
  Pair pair = {r_squared, 0, center.field, READS_FIELD ? in.field[j] : 0, in.tables, in.faults};
  // Idle lanes all read the same table entry. With charges there are no tables, and both terms share their roots.
  if (!HAS_COULOMB && !is_near) pair.r_squared = p.main.cutoff_squared;
  pair.lost_square = is_near ? lost_square(center.site, neighbor, r_squared) : 0;
  const PairTerm term = pair_term(p.main, pair);
  const bool counts = is_near && weight != 0;
  real strength = counts ? weight * term.force_over_r : 0;
  sums->tally[0] += counts ? weight * term.energy : 0;

#if HAS_COULOMB
  if (DISPLACED) {
    d = separation(center.charge_site, in.charge_sites[j]);
    pair.r_squared = squared_distance(d);
  }
  const bool is_in_reach = pair.r_squared < p.coulomb.cutoff_squared && (DISPLACED ? is_near : j != center.index);
  const PairTerm of_unit_charges = coulomb_term(p.coulomb, pair, WEIGHT_AT(level, launch.coulomb_weight));
  const real charges = center.charge * in.charges[j];
  strength = is_in_reach ? strength + charges * of_unit_charges.force_over_r : strength;
  sums->tally[TALLY_COUNT] += is_in_reach ? charges * of_unit_charges.energy : 0;
#endif

  const Separation f = {strength * d.x, strength * d.y, strength * d.z};
  sums->force.x += f.x, sums->force.y += f.y, sums->force.z += f.z;
  sums->tally[1] += f.x * d.x, sums->tally[2] += f.y * d.y, sums->tally[3] += f.z * d.z;
  sums->tally[4] += f.x * d.y, sums->tally[5] += f.x * d.z, sums->tally[6] += f.y * d.z;
}

DEVICE void add_word(PairSums* sums, const uint4 word, const PairCenter center, const PairRecord uniform,
                     const PairInputs in, const PairLaunch launch) {
  const uint entries[ENTRIES_PER_WORD] = {word.x, word.y, word.z, word.w};
  PartialSums part = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    add_pair(&part, HAS_SPECIAL_WEIGHTS ? entries[k] & ((1u << SPECIAL_SHIFT) - 1) : entries[k],
             HAS_SPECIAL_WEIGHTS ? entries[k] >> SPECIAL_SHIFT : 0, center, uniform, in, launch);
  }
  sums->force.x += part.force.x, sums->force.y += part.force.y, sums->force.z += part.force.z;
#pragma unroll
  for (int k = 0; k < TALLY_COUNT + HAS_COULOMB; ++k) sums->tally[k] += part.tally[k];
}

// This thread's share of atom i's neighbors; nothing if it is not active.
DEVICE PairSums sum_over_neighbors(const int i, const bool active, const PairRecord uniform, const PairInputs in,
                                   const PairLaunch launch) {
  PairSums sums = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
  if (!active) return sums;
  const PairCenter center = {(uint)i, in.sites[i], DISPLACED ? in.charge_sites[i] : in.sites[i],
                             READS_FIELD ? in.field[i] : 0, HAS_COULOMB ? in.charges[i] : 0};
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
    add_word(&sums, word, center, uniform, in, launch);
  }
  return sums;
}
