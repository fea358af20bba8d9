// Lists one atom's neighbors with a team of TEAM_SIZE lanes, which needs shuffles and bins that are not folded.
//
// A lone thread goes through the rows of bins one after the other, and a system of middling size has too few threads to
// hide those waits. Here each member takes a row, and the team's sums say where each member's entries belong.
#pragma once

#include "kernels/core/warp.h"
#include "kernels/neighbor/list_bins.h"

#if BUILDER == TEAM_OF_LANES

// So many entries of a list pass through local memory, so that they are written as whole words. A block has 16 KB for
// them. The odd length keeps the teams on different banks.
#define STAGED_ENTRIES (BLOCK_SIZE / TEAM_SIZE <= 32 ? 128 : 1024 * TEAM_SIZE / BLOCK_SIZE * 4)
typedef struct {
  uint entries[STAGED_ENTRIES + 1];
} TeamStaging;

// With PADS_ROWS, consecutive neighbors go to consecutive threads of the pair loop, as in list_lanes.h, and the count
// includes the padding.
#define DEALT_TOGETHER ((PADS_ROWS ? THREADS_PER_ATOM : 1) * (int)ENTRIES_PER_WORD)

// Tracks one atom's list while a team writes it. All members keep the same count.
typedef struct {
  LOCAL TeamStaging* staging;
  GLOBAL uint4* words;
  int count, capacity;
} TeamWriter;

DEVICE int member_index(void) { return lane_index() % TEAM_SIZE; }

DEVICE void put_entry(const TeamWriter* writer, const uint number, const uint entry) {
  const uint in_row = number % DEALT_TOGETHER, threads = DEALT_TOGETHER / ENTRIES_PER_WORD;
  const uint place = number - in_row + in_row % threads * ENTRIES_PER_WORD + in_row / threads;
  if (place < STAGED_ENTRIES) {
    writer->staging->entries[place] = entry;
  } else if (place < (uint)writer->capacity) {
    ((GLOBAL uint*)word_at(writer->words, place / ENTRIES_PER_WORD))[place % ENTRIES_PER_WORD] = entry;
  }
}

// Counts so many entries for this member, and returns the place of its first. All lanes must call it together.
DEVICE int take_places(TeamWriter* writer, const int entries) {
  int up_to_here = entries;
#pragma unroll
  for (int distance = 1; distance < TEAM_SIZE; distance *= 2) {
    const int before = value_in_lane(up_to_here, lane_index() - distance);
    if (member_index() >= distance) up_to_here += before;
  }
  const int first = writer->count + up_to_here - entries;
  writer->count += value_in_lane(up_to_here, lane_index() | (TEAM_SIZE - 1));
  return first;
}

// Appends the neighbors in each member's own stretch of packed atoms. All lanes must call it together.
DEVICE void list_stretches(TeamWriter* writer, const int begin, const int end, const Search search,
                           const ListSettings settings, const SearchInputs in, const Sizes sizes) {
  for (int first = begin; lanes_where(first < end) != 0; first += 32) {
    uint listed = 0, weighted = 0;
#pragma unroll 1
    for (int k = 0; k < min(end - first, 32); k += ATOMS_AT_ONCE)
      listed |= near_among(search, first + k, end, settings, in, sizes) << k;
    for (uint left = HAS_RULES || HAS_SPECIAL_BONDS ? listed : 0; left != 0; left &= left - 1) {
      const int k = first_of(left), level = level_of(search, first + k, settings, in);
      listed ^= (uint)(level < 0) << k, weighted |= (uint)(level > 0) << k;
    }
    for (int place = take_places(writer, popcount(listed)); listed != 0; listed &= listed - 1) {
      const int k = first_of(listed);
      const uint level = weighted >> k & 1 ? level_of(search, first + k, settings, in) : 0;
      put_entry(writer, place++, (first + k) | level << SPECIAL_SHIFT);
    }
  }
}

// Lists one atom's neighbors. All lanes of the warp must call it together, also those whose team is idle.
DEVICE void list_as_team(const Search search, const bool is_idle, const ListSettings settings, const BinLayout grid,
                         const SearchInputs in, const Sizes sizes, GLOBAL const int* bin_starts,
                         LOCAL TeamStaging* staging, GLOBAL uint4* list, GLOBAL int* counts, GLOBAL int* longest) {
  TeamWriter writer = {staging, list + first_word_of_thread(search.atom * THREADS_PER_ATOM, settings.rows), 0,
                       settings.rows * THREADS_PER_ATOM * ENTRIES_PER_WORD};
  const int rows = is_idle ? 0 : row_count(search);
  for (int row = member_index(); lanes_where(row < rows) != 0; row += TEAM_SIZE) {
    const Stretches stretches = stretches_of(search, row, row < rows, grid, bin_starts);
#pragma unroll 1
    for (int ghost = 0; ghost < 2; ++ghost) {
      list_stretches(&writer, ghost ? stretches.begin[1] : stretches.begin[0],
                     ghost ? stretches.end[1] : stretches.end[0], search, settings, in, sizes);
    }
  }
  const int padded = (writer.count + DEALT_TOGETHER - 1) / DEALT_TOGETHER * DEALT_TOGETHER;
  for (int place = writer.count + member_index(); place < padded; place += TEAM_SIZE)
    put_entry(&writer, place, search.atom);
  lane_barrier();
  if (is_idle) return;
  const int staged = min(min(padded, writer.capacity), STAGED_ENTRIES);
  for (int word = member_index(); word < staged / ENTRIES_PER_WORD; word += TEAM_SIZE) {
    LOCAL const uint* entries = staging->entries + word * ENTRIES_PER_WORD;
    uint4 whole;
    whole.x = entries[0], whole.y = entries[1], whole.z = entries[2], whole.w = entries[3];
    *word_at(writer.words, word) = whole;
  }
  if (member_index() != 0) return;
  counts[search.atom] = PADS_ROWS ? padded : writer.count;
  if (writer.count > writer.capacity) atomic_max(longest, writer.count);
}

#endif
