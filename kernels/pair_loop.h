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
  // Its row of the table.
  GLOBAL const VaryingWords* parameters;
} PairCenter;

// Indexing the array would move the launch record out of constant memory.
DEVICE real weight_of_level(const uint level, const real first, const real second, const real third) {
  const real low = level & 1 ? first : 1, high = level & 1 ? third : second;
  return level & 2 ? high : low;
}
#define WEIGHT_AT(level, weights) weight_of_level(level, (weights)[0], (weights)[1], (weights)[2])

// The value or 0. Left to itself, NVIDIA's compiler branches around long formulas, though some lane always needs them.
DEVICE real kept_if(const bool condition, const real value) {
#if INLINE_PTX && HAS_COULOMB && !defined(_DOUBLE_DOUBLE)
  real result;
  asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; selp.f32 %0, %1, 0f00000000, p; }"
      : "=f"(result)
      : "f"(value), "r"((uint)condition));
  return result;
#else
  return condition ? value : 0;
#endif
}

// Without a branch, the loads of a word's four pairs overlap.
DEVICE void add_pair(PartialSums* sums, const uint entry, const bool has_level, const PairCenter center,
                     const PairRecord uniform, const PairInputs in, const PairLaunch launch) {
  const uint j = has_level ? entry & ((1u << SPECIAL_SHIFT) - 1) : entry,
             level = has_level ? entry >> SPECIAL_SHIFT : 0;
  const Site neighbor = in.sites[j];
  const PairRecord p = record_of(uniform, center.parameters + (uint)type_of(neighbor));
  Separation d = separation(center.site, neighbor);
  const real r_squared = squared_distance(d), weight = WEIGHT_AT(level, launch.special_weight);
  const bool is_near = r_squared < p.main.cutoff_squared && j != center.index, counts = is_near && weight != 0;
  // Idle lanes all read the same table entry. With charges there are no tables, and both terms share their roots.
  Pair pair = {HAS_COULOMB || is_near ? r_squared : p.main.cutoff_squared,
               is_near ? lost_square(center.site, neighbor, r_squared) : 0,
               center.field,
               READS_FIELD ? in.field[j] : 0,
               in.tables,
               in.faults};
  const PairTerm term = pair_term(p.main, pair);
  real strength = kept_if(counts, weight * term.force_over_r);
  sums->tally[0] += kept_if(counts, weight * term.energy);

#if HAS_COULOMB
  if (DISPLACED) {
    d = separation(center.charge_site, in.charge_sites[j]);
    pair.r_squared = squared_distance(d);
  }
  const bool is_in_reach = pair.r_squared < p.coulomb.cutoff_squared && (DISPLACED ? is_near : j != center.index);
  const PairTerm of_unit_charges = coulomb_term(p.coulomb, pair, WEIGHT_AT(level, launch.coulomb_weight));
  const real charges = center.charge * in.charges[j];
  strength += charges * kept_if(is_in_reach, of_unit_charges.force_over_r);
  sums->tally[TALLY_COUNT] += charges * kept_if(is_in_reach, of_unit_charges.energy);
#endif

  const Separation f = {strength * d.x, strength * d.y, strength * d.z};
  sums->force.x += f.x, sums->force.y += f.y, sums->force.z += f.z;
  sums->tally[1] += f.x * d.x, sums->tally[2] += f.y * d.y, sums->tally[3] += f.z * d.z;
  sums->tally[4] += f.x * d.y, sums->tally[5] += f.x * d.z, sums->tally[6] += f.y * d.z;
}

DEVICE void add_entries(PartialSums* sums, const uint4 word, const bool has_levels, const PairCenter center,
                        const PairRecord uniform, const PairInputs in, const PairLaunch launch) {
  const uint entries[ENTRIES_PER_WORD] = {word.x, word.y, word.z, word.w};
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) add_pair(sums, entries[k], has_levels, center, uniform, in, launch);
}

DEVICE void add_word(PartialSums* sums, const uint4 word, const PairCenter center, const PairRecord uniform,
                     const PairInputs in, const PairLaunch launch) {
#if HAS_SPECIAL_WEIGHTS
  if ((word.x | word.y | word.z | word.w) >> SPECIAL_SHIFT) {
    add_entries(sums, word, true, center, uniform, in, launch);
    return;
  }
#endif
  add_entries(sums, word, false, center, uniform, in, launch);
}

// Charged systems have long lists of small terms.
#define WORDS_PER_PARTIAL_SUM (HAS_COULOMB ? 4 : 1)

// This thread's share of atom i's neighbors; nothing if it is not active.
DEVICE PairSums sum_over_neighbors(const int i, const bool active, const PairRecord uniform, const PairInputs in,
                                   const PairLaunch launch) {
  PairSums sums = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
  if (!active) return sums;
  const PairCenter center = {(uint)i,
                             in.sites[i],
                             DISPLACED ? in.charge_sites[i] : in.sites[i],
                             READS_FIELD ? in.field[i] : 0,
                             HAS_COULOMB ? in.charges[i] : 0,
                             in.parameters + type_of(in.sites[i]) * launch.types};
  const int lane = thread_index() % THREADS_PER_ATOM;
  int words_left = (words_for(in.counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM;
  if (words_left == 0) return sums;

  // Each word is requested a turn ahead, to hide the latency of device memory.
  GLOBAL const uint4* cursor = in.list + first_word_of_thread(thread_index(), launch.rows);
  uint4 next = stream_word(cursor);
  while (words_left > 0) {
    PartialSums part = {{0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
#pragma unroll 1
    for (int k = 0; k < WORDS_PER_PARTIAL_SUM && words_left > 0; ++k) {
      const uint4 word = next;
      cursor += LIST_TILE;
      if (--words_left > 0) next = stream_word(cursor);
      add_word(&part, word, center, uniform, in, launch);
    }
    sums.force.x += part.force.x, sums.force.y += part.force.y, sums.force.z += part.force.z;
#pragma unroll
    for (int k = 0; k < TALLY_COUNT + HAS_COULOMB; ++k) sums.tally[k] += part.tally[k];
  }
  return sums;
}
