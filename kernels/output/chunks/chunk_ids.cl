// Finds the chunk IDs that are in use, and numbers them; see lib/output/chunks/chunk_ids.h. An atom's row has its ID
// and then a place for its number. An ID below the range of an int stands for none.
#include "kernels/core/status.h"

DEVICE bool is_chunk_id(const accum id) { return id >= -ACCUM(2147483648.0); }

// Lists each ID once, in any order, from list[1] on, and counts them in list[0]. `seen` is a hash set of 2^bits places
// that are 0 if empty, and one more for the ID 0.
KERNEL list_chunk_ids(const int atoms, const int bits, const int slot, GLOBAL const accum* rows, GLOBAL int* seen,
                      GLOBAL int* list, GLOBAL const Status* status) {
  if (thread_index() >= atoms || is_halted(status, slot)) return;
  const accum own = rows[2 * (int64)thread_index()];
  if (!is_chunk_id(own)) return;
  const int id = (int)own, key = id != 0 ? id : 1;
  const uint places = 1u << bits;
  // This is Fibonacci hashing with linear probing.
  for (uint place = id != 0 ? (uint)id * 2654435769u >> (32 - bits) : places;; place = (place + 1) & (places - 1)) {
    int holder = seen[place];
    if (holder == 0) holder = atomic_cmpxchg(seen + place, 0, key);
    if (holder == 0) list[1 + atomic_add(list, 1)] = id;
    if (holder == 0 || holder == key) break;
  }
}

// Gives each atom the place of its ID among the `count` ascending `kept`, from 1, or 0 if it is not among them.
KERNEL number_chunk_ids(const int atoms, const int count, const int slot, GLOBAL const int* kept, GLOBAL accum* rows,
                        GLOBAL const Status* status) {
  if (thread_index() >= atoms || is_halted(status, slot)) return;
  GLOBAL accum* row = rows + 2 * (int64)thread_index();
  const accum id = row[0];
  int first = 0;
  for (int end = count; first < end;) {
    const int middle = first + (end - first) / 2;
    if (kept[middle] < id) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  row[1] = first < count && kept[first] == id ? first + 1 : 0;
}
