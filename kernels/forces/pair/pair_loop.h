// The one loop over an atom's neighbors. The potential's formulas come before this file.
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/forces/pair/pair_term.h"
#include "kernels/neighbor/list_layout.h"

// These sums count whole pairs, and the force is in energy per length unit. What a kernel does not use, the compiler
// does not compute.
typedef struct {
  accum3 force, aux_output;
  accum tally[TOTAL_COUNT];
} PairSums;

// These are the sums over a few pairs. Summing them as reals first spares most of the wide additions.
typedef struct {
  real3 force, aux_output;
  real tally[TOTAL_COUNT];
} PartialSums;

// These say whether a word's entries may carry special-bond levels.
enum { PLAIN_ENTRIES, WITH_LEVELS };

// Adds the pairs in one word of atom i's list to `sums`. An entry that names i itself is padding.
DEVICE void add_entries(PartialSums* sums, const uint4 word, const int entries, const uint i, const PairEnd center,
                        const PairParams uniform, const PairInputs in, const PairLaunch launch) {
#ifdef LONG_FORMULA
#pragma unroll 1
#else
#pragma unroll
#endif
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const uint entry = k == 0 ? word.x : k == 1 ? word.y : k == 2 ? word.z : word.w;
    const uint j = entries == WITH_LEVELS ? entry & ((1u << SPECIAL_SHIFT) - 1) : entry;
    const PairResult pair = pair_between(center, pair_end(j, in), j != i,
                                         entries == WITH_LEVELS ? entry >> SPECIAL_SHIFT : 0, uniform, in, launch);
    if (HAS_AUX_OUTPUT) sums->aux_output = real3_plus(sums->aux_output, 1, pair.aux_output);
    sums->force.x += pair.force.x, sums->force.y += pair.force.y, sums->force.z += pair.force.z;
    add_to_tally(sums->tally, pair);
  }
}

// Adds one word's pairs, and decodes special-bond levels only if the word may have any.
DEVICE void add_word(PartialSums* sums, const uint4 word, const uint i, const PairEnd center, const PairParams uniform,
                     const PairInputs in, const PairLaunch launch) {
  // Few words hold weighted pairs. Where warps build the lists, those are all at the end.
  const bool may_be_weighted = !HAS_SHUFFLES || (word.x | word.y | word.z | word.w) >> SPECIAL_SHIFT;
  if (HAS_SPECIAL_WEIGHTS && may_be_weighted) {
    add_entries(sums, word, WITH_LEVELS, i, center, uniform, in, launch);
  } else {
    add_entries(sums, word, PLAIN_ENTRIES, i, center, uniform, in, launch);
  }
}

// Charged systems have long lists of small terms.
#define WORDS_PER_PARTIAL_SUM (HAS_COULOMB ? 4 : 1)
// So many tallies are widened with each partial sum, and the rest at the end. EAM's lists are short, and its loop has
// no registers to spare for a second set of sums.
#define EARLY_TALLIES (READS_FP && !HAS_COULOMB ? 1 : TALLY_COUNT + HAS_COULOMB)

// Returns the sums over this thread's part of atom i's neighbors, or zeros if the thread is not active.
DEVICE PairSums sum_over_neighbors(const int i, const bool active, const PairParams uniform, const PairInputs in,
                                   const PairLaunch launch) {
  PairSums sums = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
  if (!active) return sums;
  const PairEnd center = pair_end(i, in);
  const int lane = thread_index() % THREADS_PER_ATOM;
  int words_left = (words_for(in.counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM;
  if (words_left == 0) return sums;

  // Each word is requested a turn ahead, to hide the latency of device memory.
  GLOBAL const uint4* cursor = in.list + first_word_of_thread(thread_index(), launch.rows);
  uint4 next = stream_word(cursor);
  PartialSums part = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0}};
  while (words_left > 0) {
#pragma unroll 1
    for (int k = 0; k < WORDS_PER_PARTIAL_SUM && words_left > 0; ++k) {
      const uint4 word = next;
      cursor += LIST_TILE;
      if (--words_left > 0) next = stream_word(cursor);
      add_word(&part, word, i, center, uniform, in, launch);
    }
    sums.force.x += part.force.x, sums.force.y += part.force.y, sums.force.z += part.force.z;
    if (HAS_AUX_OUTPUT)
      sums.aux_output =
          add_scaled(sums.aux_output, 1, make_accum3(part.aux_output.x, part.aux_output.y, part.aux_output.z));
    part.force = part.aux_output = make_real3(0, 0, 0);
#pragma unroll
    for (int k = 0; k < EARLY_TALLIES; ++k) sums.tally[k] += part.tally[k], part.tally[k] = 0;
  }
#pragma unroll
  for (int k = EARLY_TALLIES; k < TALLY_COUNT; ++k) sums.tally[k] = part.tally[k];
  return sums;
}
