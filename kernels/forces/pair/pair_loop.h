// The one loop over an atom's neighbors. The potential's formulas come before this file.
#pragma once

#include "kernels/core/lanes.h"
#include "kernels/forces/pair/pair_sums.h"
#include "kernels/neighbor/list_pruned.h"

// Holds what a thread needs to walk over its words of atom i's list. An entry that names i itself is padding.
typedef struct {
  uint i;
  PairEnd center;
  GLOBAL const uint4* first_word;
  int words;
} PairWalk;

// These say whether an entry may carry a special-bond level.
enum { PLAIN_ENTRIES, WITH_LEVELS };

DEVICE PairResult pair_of_entry(const uint entry, const int entries, const PairWalk walk, const PairParams uniform,
                                const PairInputs in, const PairLaunch launch) {
  const uint j = entries == WITH_LEVELS ? atom_of_entry(entry) : entry;
  return pair_between(walk.center, pair_end(j, in), j != walk.i, entries == WITH_LEVELS ? entry >> SPECIAL_SHIFT : 0,
                      uniform, in, launch);
}

#ifdef LONG_FORMULA

// A long formula is evaluated only for the entries that a first look finds within the cutoff. That look takes so many
// words at a time, for which one integer has enough bits.
#define SIFTED_WORDS (64 / (int)ENTRIES_PER_WORD)

// Returns a bit for each entry of so many words that is within the cutoff.
DEVICE uint64 sift(GLOBAL const uint4* words, const int count, const PairWalk walk, const PairParams uniform,
                   const PairInputs in, const PairLaunch launch) {
  uint64 near = 0;
  uint4 next = words[(count - 1) * LIST_TILE];
#pragma unroll 1
  for (int row = count - 1; row >= 0; --row) {
    const uint4 word = next;
    if (row > 0) next = words[(row - 1) * LIST_TILE];
    uint of_word = 0;
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const uint j = HAS_SPECIAL_WEIGHTS ? atom_of_entry(entry_in(word, k)) : entry_in(word, k);
      of_word |= (uint)(may_interact(walk.center, in.postypes[j], uniform, in, launch) & (j != walk.i)) << k;
    }
    near = near << ENTRIES_PER_WORD | of_word;
  }
  return near;
}

// Returns the entry that the lowest bit of `near` stands for.
DEVICE uint first_entry(GLOBAL const uint4* words, const uint64 near) {
  const uint k = (uint)near != 0 ? first_of((uint)near) : 32 + first_of((uint)(near >> 32));
  return ((GLOBAL const uint*)(words + k / ENTRIES_PER_WORD * LIST_TILE))[k % ENTRIES_PER_WORD];
}

DEVICE PairSums sum_over_words(const PairWalk walk, const PairParams uniform, const PairInputs in,
                               const PairLaunch launch, Pruner* pruner) {
  PartialSums whole = no_sums(), part = no_sums();
  for (int row = 0; row < walk.words; row += SIFTED_WORDS) {
    GLOBAL const uint4* words = walk.first_word + row * LIST_TILE;
    uint64 near = sift(words, min(walk.words - row, SIFTED_WORDS), walk, uniform, in, launch);
    uint next = near != 0 ? first_entry(words, near) : 0;
#pragma unroll 1
    for (int done = 1; near != 0; ++done) {
      const uint entry = next;
      near &= near - 1;
      if (near != 0) next = first_entry(words, near);
      add_pair(&part,
               pair_of_entry(entry, HAS_SPECIAL_WEIGHTS ? WITH_LEVELS : PLAIN_ENTRIES, walk, uniform, in, launch));
      if (done % ENTRIES_PER_WORD == 0) carry_over(&whole, &part);
    }
  }
  return joined(whole, part);
}

#else

// Adds the pairs in one word to `part`. Returns a bit for each entry that is within the cutoff.
DEVICE uint add_entries(PartialSums* part, const uint4 word, const int entries, const PairWalk walk,
                        const PairParams uniform, const PairInputs in, const PairLaunch launch) {
  uint near = 0;
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const PairResult pair = pair_of_entry(entry_in(word, k), entries, walk, uniform, in, launch);
    add_pair(part, pair);
    near |= (uint)pair.is_near << k;
  }
  return near;
}

// Adds one word's pairs, and decodes special-bond levels only if the word may have any.
DEVICE uint add_word(PartialSums* part, const uint4 word, const PairWalk walk, const PairParams uniform,
                     const PairInputs in, const PairLaunch launch) {
  // Few words hold weighted pairs. Where warps build the lists, those are all at the end.
  const bool may_be_weighted = !HAS_SHUFFLES || (word.x | word.y | word.z | word.w) >> SPECIAL_SHIFT;
  if (HAS_SPECIAL_WEIGHTS && may_be_weighted) return add_entries(part, word, WITH_LEVELS, walk, uniform, in, launch);
  return add_entries(part, word, PLAIN_ENTRIES, walk, uniform, in, launch);
}

// A large system's list is in device memory, and a loop without charges gets through a word too quickly to hide that
// latency. So the cache is asked for the words so many rows ahead.
#define ROWS_AHEAD (HAS_COULOMB || THREADS_PER_ATOM > 1 ? 0 : 2)
// Charged systems have long lists of small terms.
#define WORDS_PER_PARTIAL_SUM (HAS_COULOMB ? 4 : 1)

DEVICE PairSums sum_over_words(const PairWalk walk, const PairParams uniform, const PairInputs in,
                               const PairLaunch launch, Pruner* pruner) {
  PartialSums whole = no_sums(), part = no_sums();
  // Each word is loaded a turn ahead.
  GLOBAL const uint4* cursor = walk.first_word;
  uint4 next = stream_word(cursor);
#pragma unroll
  for (int row = 1; row <= ROWS_AHEAD; ++row) {
    if (row < walk.words) prefetch_line(cursor + row * LIST_TILE);
  }
#pragma unroll 1
  for (uint left = walk.words; left > 0;) {
    const uint4 word = next;
    cursor += LIST_TILE;
    if (--left > 0) next = stream_word(cursor);
    if (ROWS_AHEAD > 0 && left > ROWS_AHEAD) prefetch_line(cursor + ROWS_AHEAD * LIST_TILE);
    const uint near = add_word(&part, word, walk, uniform, in, launch);
    if (WRITES_PRUNED_LIST) keep_near(pruner, word, near);
    if (left % WORDS_PER_PARTIAL_SUM == 0) carry_over(&whole, &part);
  }
  return joined(whole, part);
}

#endif

// Returns the sums over this thread's part of atom i's neighbors, or zeros if the thread is not active. With
// WRITES_PRUNED_LIST, `pruner` gets those that are within the cutoff.
DEVICE PairSums sum_over_neighbors(const int i, const bool active, const PairParams uniform, const PairInputs in,
                                   const PairLaunch launch, Pruner* pruner) {
  if (!active) return joined(no_sums(), no_sums());
  const int lane = thread_index() % THREADS_PER_ATOM;
  const PairWalk walk = {(uint)i, pair_end(i, in), in.list + first_word_of_thread(thread_index(), launch.rows),
                         READS_PRUNED_LIST
                             ? words_for(in.counts[thread_index()])
                             : (words_for(in.counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM};
  if (walk.words == 0) return joined(no_sums(), no_sums());
  return sum_over_words(walk, uniform, in, launch, pruner);
}
