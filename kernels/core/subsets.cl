// Turns marks into lists, set by set and in order, with a thread for each word and one more.
#include "kernels/core/marks.h"

// Lists the members of all sets. `firsts` gets where each set starts, and then the total. Members past the capacity are
// left out.
KERNEL list_members(const int sets, const int words_per_set, const int capacity, GLOBAL const int* bits,
                    GLOBAL const int* starts, GLOBAL int* firsts, GLOBAL int* members) {
  const int word = thread_index();
  if (word > sets * words_per_set) return;
  int place = starts[word];
  if (word % words_per_set == 0) firsts[word / words_per_set] = place;
  for (uint left = bits[word]; left != 0 && place < capacity; left &= left - 1) {
    members[place++] = word % words_per_set * MARKS_PER_WORD + popcount(~left & (left - 1));
  }
}
