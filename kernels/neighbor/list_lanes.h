// Lists one atom's neighbors with the 32 lanes of a warp, which needs shuffles and bins that are not folded.
//
// Consecutive neighbors go to consecutive threads of the pair loop, so that those read consecutive PosTypes. The search
// looks at distances alone. On their way out, entries that are excluded become padding, and so do weighted ones, which
// come again at the end: the pair loop then takes its slow path once.
#pragma once

#include "kernels/core/warp.h"
#include "kernels/neighbor/list_search.h"

#if BUILDER == WHOLE_WARP

#define ENTRIES_AT_ONCE ((int)WARP_SIZE * (int)ENTRIES_PER_WORD)
#define RING_SIZE (2 * ENTRIES_AT_ONCE)
#define MOST_HELD_BACK ((int)WARP_SIZE)

// Holds a warp's entries in local memory: those not yet written, and the weighted ones that wait for the end.
typedef struct {
  uint ring[RING_SIZE], held_back[MOST_HELD_BACK];
} Staging;

// Tracks one atom's list while a warp writes it. All lanes keep the same counts.
typedef struct {
  LOCAL Staging* staging;
  GLOBAL uint4* words;
  int count, written, held_back, capacity;
} LaneWriter;

// Appends the entry of each lane that has one, in the lanes' order.
DEVICE void append_where(LaneWriter* writer, const bool has_entry, const uint entry) {
  const uint lanes = lanes_where(has_entry);
  if (has_entry) writer->staging->ring[(uint)(writer->count + rank_among(lanes)) % RING_SIZE] = entry;
  writer->count += count_of(lanes);
}

// Applies exclusions and special bonds to the entries that write_words will take next.
DEVICE void sift(LaneWriter* writer, const Search search, const ListSettings settings, const SearchInputs in) {
  if (!HAS_RULES && !HAS_SPECIAL_BONDS) return;
  lane_barrier();
  for (int start = writer->written; start < min(writer->count, writer->written + ENTRIES_AT_ONCE); start += WARP_SIZE) {
    LOCAL uint* entry = writer->staging->ring + (uint)(start + lane_index()) % RING_SIZE;
    const int level = start + lane_index() < writer->count ? level_of(search, *entry, settings, in) : 0;
    if (lanes_where(level != 0) == 0) continue;
    const uint weighted = lanes_where(level > 0);
    const int place = writer->held_back + rank_among(weighted);
    if (level > 0) *entry |= (uint)level << SPECIAL_SHIFT;
    if (level > 0 && place < MOST_HELD_BACK) writer->staging->held_back[place] = *entry;
    if (level < 0 || (level > 0 && place < MOST_HELD_BACK)) *entry = search.atom;
    writer->held_back = min(writer->held_back + count_of(weighted), MOST_HELD_BACK);
  }
}

// Writes a word for each lane, as far as the count reaches.
DEVICE void write_words(LaneWriter* writer) {
  const uint row = (uint)writer->written / (THREADS_PER_ATOM * ENTRIES_PER_WORD) + lane_index() / THREADS_PER_ATOM;
  const uint thread = lane_index() % THREADS_PER_ATOM, first = row * THREADS_PER_ATOM * ENTRIES_PER_WORD + thread;
  lane_barrier();
  if ((int)first < min(writer->count, writer->capacity)) {
    LOCAL const uint* entries = writer->staging->ring + first % RING_SIZE;
    uint4 word;
    word.x = entries[0], word.y = entries[THREADS_PER_ATOM];
    word.z = entries[2 * THREADS_PER_ATOM], word.w = entries[3 * THREADS_PER_ATOM];
    writer->words[row * LIST_TILE + thread] = word;
  }
  lane_barrier();
  writer->written += ENTRIES_AT_ONCE;
}

// Appends the entries that were held back, pads the last row, and writes the rest of the list and its length.
DEVICE void finish_together(LaneWriter* writer, const int atom, GLOBAL int* counts, GLOBAL int* longest) {
  const int row_size = THREADS_PER_ATOM * ENTRIES_PER_WORD;
  lane_barrier();
  append_where(writer, lane_index() < writer->held_back, writer->staging->held_back[lane_index()]);
  if (lane_index() == 0 && writer->count > writer->capacity) atomic_max(longest, writer->count);
  while (writer->count % row_size != 0) append_where(writer, lane_index() < row_size - writer->count % row_size, atom);
  while (writer->written < writer->count) write_words(writer);
  if (lane_index() == 0) counts[atom] = writer->count;
}

// Lists one atom's neighbors. All lanes of the warp must call it for the same atom.
DEVICE void list_together(const Search search, const ListSettings settings, const BinLayout grid, const SearchInputs in,
                          GLOBAL const int* bin_starts, LOCAL Staging* staging, GLOBAL uint4* list, GLOBAL int* counts,
                          GLOBAL int* longest) {
  LaneWriter writer = {staging, list + first_word_of_thread(search.atom * THREADS_PER_ATOM, settings.rows),
                       0,       0,
                       0,       settings.rows * THREADS_PER_ATOM * ENTRIES_PER_WORD};
  const int rows = row_count(search);
  // Each lane finds one row's stretch, and then all go through each stretch.
  for (int row = lane_index(); row - lane_index() < rows; row += WARP_SIZE) {
    const Stretches stretches = stretches_of(search, row, row < rows, grid, bin_starts);
#pragma unroll 1
    for (int ghost = 0; ghost < 2; ++ghost) {
      const int begin = ghost ? stretches.begin[1] : stretches.begin[0];
      const int end = ghost ? stretches.end[1] : stretches.end[0];
      for (uint waiting = lanes_where(begin < end); waiting != 0; waiting &= waiting - 1) {
        const int lane = first_of(waiting), stop = value_in_lane(end, lane);
        for (int first = value_in_lane(begin, lane); first < stop; first += WARP_SIZE) {
          // The atom finds itself too, which is only more padding.
          const int j = first + lane_index();
          append_where(&writer, is_near(search, in.postypes[min(j, stop - 1)], settings, in) & (j < stop), j);
          if (writer.count - writer.written < ENTRIES_AT_ONCE) continue;
          sift(&writer, search, settings, in);
          write_words(&writer);
        }
      }
    }
  }
  sift(&writer, search, settings, in);
  finish_together(&writer, search.atom, counts, longest);
}

#endif
