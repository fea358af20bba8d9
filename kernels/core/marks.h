// Subsets of a range of indices, as a bit for each index and set. Beside each word of bits lies their number.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"

// Returns the word that holds the bit of `index` in `set`. Each set covers the indices below `range`.
DEVICE int word_of_mark(const int set, const int index, const int range) {
  return set * ((range + MARKS_PER_WORD - 1) / MARKS_PER_WORD) + index / MARKS_PER_WORD;
}

// Adds an index to a set. It may be called at most once for each set and index.
DEVICE void mark(const int set, const int index, const int range, GLOBAL int* bits, GLOBAL int* counts) {
  atomic_add(bits + word_of_mark(set, index, range), (int)(1u << index % MARKS_PER_WORD));
  atomic_add(counts + word_of_mark(set, index, range), 1);
}

// Returns where the index stands in the list of all sets' members, or -1 if it is not in the set. `starts` is the
// prefix sum of the counts.
DEVICE int place_of_mark(const int set, const int index, const int range, GLOBAL const int* bits,
                         GLOBAL const int* starts) {
  const int word = word_of_mark(set, index, range);
  const uint marks = bits[word], bit = 1u << index % MARKS_PER_WORD;
  return marks & bit ? starts[word] + (int)popcount(marks & (bit - 1)) : -1;
}
