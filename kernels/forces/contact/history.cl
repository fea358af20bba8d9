// Takes the histories of contacts through a rebuild. They go from the list into a table, whose rows name both atoms by
// ID, and from there into the new list. The table is also what the host and other ranks get.
//
// It follows LAMMPS, which keeps a history for the first atom of each pair in its half list, and gives the second atom
// the opposite of all vectors and angles. The turning part therefore changes its sign when the two swap places.
#include "kernels/atoms/atom_map.h"
#include "kernels/core/accum3.h"
#include "kernels/core/status.h"
#include "kernels/domain/box.h"
#include "kernels/forces/contact/history_layout.h"

#define ROW_NUMBERS (HISTORY_PARTS * HISTORY_PART_SIZE)

// Each atom's rows are together. Its span holds the first of them and their number, by the host's order.
typedef struct {
  int owner, partner;
  real numbers[ROW_NUMBERS];
} ContactRow;

DEVICE HistoryPart opposite_part(const HistoryPart part) {
  const HistoryPart result = {real3_times(-1, part.vector), -part.scalar};
  return result;
}

// Fills the table. The order of the atoms in it depends on timing, and makes no difference.
KERNEL save_contacts(const int atoms, const int rows, GLOBAL const uint4* list, GLOBAL const int* counts,
                     GLOBAL const uint* marks, GLOBAL const HistoryPart* histories, GLOBAL const int* host_index,
                     GLOBAL const int* ids, GLOBAL ContactRow* table, GLOBAL int2* spans,
                     GLOBAL ContactTableState* state) {
  const int i = thread_index();
  if (i >= atoms) return;
  const int words = words_for(counts[i]), host = host_index[i];
  int2 span;
  span.y = 0;
  for (int w = 0; w < words; ++w) span.y += popcount(marks[word_of_atom(i, w, THREADS_PER_ATOM, rows)] & TOUCH_MARKS);
  span.x = atomic_add(&state->count, span.y);
  spans[host] = span;
  GLOBAL ContactRow* row = table + span.x;
  for (int w = 0; w < words; ++w) {
    const int64 word = word_of_atom(i, w, THREADS_PER_ATOM, rows);
    const uint marked = marks[word];
    for (uint left = marked & TOUCH_MARKS; left != 0; left &= left - 1, ++row) {
      const int k = first_of(left);
      History history = load_history(histories, word, k);
      if (marked >> (ENTRIES_PER_WORD + k) & 1) history.turning = opposite_part(history.turning);
      real numbers[HISTORY_SIZE];
      put_history(history, numbers);
      row->owner = ids[host], row->partner = ids[host_index[atom_of_entry(entry_in(list[word], k))]];
#pragma unroll
      for (int n = 0; n < ROW_NUMBERS; ++n) row->numbers[n] = numbers[n];
    }
  }
}

// Finds the owned atoms' spans after a migration. They must have been cleared.
KERNEL link_contacts(const int count, const int atoms, const int map_bits, GLOBAL const int* map, GLOBAL const int* ids,
                     GLOBAL const ContactRow* table, GLOBAL int2* spans) {
  int2 span;
  span.x = thread_index(), span.y = 1;
  if (span.x >= count) return;
  const int owner = table[span.x].owner;
  if (span.x > 0 && table[span.x - 1].owner == owner) return;
  while (span.x + span.y < count && table[span.x + span.y].owner == owner) ++span.y;
  const int atom = atom_with_id(owner, map_bits, map, ids);
  if (atom >= 0 && atom < atoms) spans[atom] = span;
}

// Looks for a partner among one atom's rows, and returns whether it is there.
DEVICE bool find_history(History* history, GLOBAL const ContactRow* table, const int2 span, const int partner) {
  int row = span.x;
  while (row < span.x + span.y && table[row].partner != partner) ++row;
  if (row == span.x + span.y) return false;
  real numbers[HISTORY_SIZE];
#pragma unroll
  for (int n = 0; n < HISTORY_SIZE; ++n) numbers[n] = n < ROW_NUMBERS ? table[row].numbers[n % ROW_NUMBERS] : 0;
  *history = history_of(numbers);
  return true;
}

// Returns the sign of a - b, taking z, y and x in turn.
DEVICE int compare_from_top(const accum3 a, const accum3 b) {
  const accum difference = a.z != b.z ? a.z - b.z : a.y != b.y ? a.y - b.y : a.x - b.x;
  return (difference > 0) - (difference < 0);
}

DEVICE accum3 bin_of_host(const coord3 position, const HalfListOrder order) {
  const accum3 x = displacement(COORD3_OF(order.origin), position);
  return make_accum3(floor(x.x * order.inverse_bin_size[0]), floor(x.y * order.inverse_bin_size[1]),
                     floor(x.z * order.inverse_bin_size[2]));
}

// Describes one atom of a pair. `host` is its index in the host's order.
typedef struct {
  coord3 position;
  int host, id;
} PairMember;

// Returns whether the host's list has the pair only under the other atom.
DEVICE bool is_second(const PairMember own, const PairMember other, const bool is_ghost, const HalfListOrder order) {
  if (order.rule == FIRST_BY_BIN) {
    const int sign = compare_from_top(bin_of_host(own.position, order), bin_of_host(other.position, order));
    if (sign != 0) return sign > 0;
  }
  if (!is_ghost) return own.host > other.host;
  if (order.rule == FIRST_BY_INDEX) return false;
  if (order.rule == FIRST_BY_ID && own.id != other.id) return (own.id > other.id) == ((own.id ^ other.id) % 2 == 0);
  return compare_from_top(displacement(other.position, own.position), make_accum3(0, 0, 0)) > 0;
}

// Gives the entries of a new list their marks and histories. If the rebuild has run out of room, which `may_fail`
// allows, it only notes that the table is still needed. `total` counts the owned atoms and the remote ghosts, and the
// first `span_count` of those have spans.
KERNEL restore_contacts(const int atoms, const int total, const int span_count, const int rows,
                        const HalfListOrder order, const Lattice lattice, GLOBAL const uint4* list,
                        GLOBAL const int* counts, GLOBAL const coord3* positions, GLOBAL const int2* periodic_ghosts,
                        GLOBAL const int* host_index, GLOBAL const int* ids, GLOBAL const ContactRow* table,
                        GLOBAL const int2* spans, GLOBAL uint* marks, GLOBAL HistoryPart* histories,
                        GLOBAL ContactTableState* state, GLOBAL const Status* status, const int may_fail,
                        const int slot) {
  const int i = thread_index();
  const bool is_whole = !may_fail || !is_halted(status, slot);
  if (i == 0) state->lists_are_whole = is_whole;
  if (i >= atoms || !is_whole) return;
  const PairMember own = {positions[i], host_index[i], ids[host_index[i]]};
  const int2 span = spans[own.host];
  for (int w = 0; w < words_for(counts[i]); ++w) {
    const int64 word = word_of_atom(i, w, THREADS_PER_ATOM, rows);
    const uint4 entries = list[word];
    uint marked = 0;
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const int j = atom_of_entry(entry_in(entries, k));
      if (j == i) continue;
      PairMember other = {own.position, host_index[j], ids[host_index[j]]};
      if (HISTORY_PARTS > 1) {
        other.position = j < total ? positions[j]
                                   : shifted(positions[periodic_ghosts[j - total].x],
                                             decode_shift(periodic_ghosts[j - total].y), lattice);
      }
      const bool comes_second = HISTORY_PARTS > 1 && is_second(own, other, j >= atoms, order);
      // Two atoms that each had a ghost for a partner may differ, and the first one's history then goes on.
      const bool asks_other = comes_second && other.host < span_count;
      History history = empty_history();
      marked |= (uint)comes_second << (ENTRIES_PER_WORD + k);
      if (!find_history(&history, table, asks_other ? spans[other.host] : span, asks_other ? own.id : other.id))
        continue;
      if (asks_other) history.sliding.vector = real3_times(-1, history.sliding.vector);
      if (comes_second && !asks_other) history.turning = opposite_part(history.turning);
      store_history(histories, word, k, history);
      marked |= 1u << k;
    }
    marks[word] = marked;
  }
}
