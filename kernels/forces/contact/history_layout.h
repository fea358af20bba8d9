// How the histories lie beside a neighbor list, of which each entry has HISTORY_PARTS parts.
//
// Each word of the list has a word of marks. Bit k says that entry k's spheres touch, and only then does its history
// mean anything. Bit ENTRIES_PER_WORD + k says that the host's half list would have the pair under the other atom.
#pragma once

#include "kernels/forces/contact/records.h"
#include "kernels/forces/contact/touch.h"
#include "kernels/neighbor/list_layout.h"

#define TOUCH_MARKS ((1u << ENTRIES_PER_WORD) - 1)

// Returns where the history of a word's entry k starts. Its parts are LIST_TILE apart, like a thread's words.
DEVICE int64 place_of_history(const int64 word, const int k) {
  const int64 lane = word & (LIST_TILE - 1);
  return ((word - lane) * ENTRIES_PER_WORD + k * LIST_TILE) * HISTORY_PARTS + lane;
}

DEVICE History load_history(GLOBAL const HistoryPart* histories, const int64 word, const int k) {
  History history = empty_history();
  if (HISTORY_PARTS > 0) history.sliding = histories[place_of_history(word, k)];
  if (HISTORY_PARTS > 1) history.turning = histories[place_of_history(word, k) + LIST_TILE];
  return history;
}

DEVICE void store_history(GLOBAL HistoryPart* histories, const int64 word, const int k, const History history) {
  if (HISTORY_PARTS > 0) histories[place_of_history(word, k)] = history.sliding;
  if (HISTORY_PARTS > 1) histories[place_of_history(word, k) + LIST_TILE] = history.turning;
}
