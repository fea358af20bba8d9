// Finds a rank's atoms by their IDs, for the bonded terms and SHAKE clusters of its local topology.
#include "kernels/atoms/atom_map.h"
#include "kernels/atoms/records.h"
#include "kernels/core/faults.h"
#include "kernels/core/marks.h"

// Enters each atom into the hash table, which must start as all -1.
KERNEL map_ids(const int atoms, const int bits, GLOBAL const int* ids, GLOBAL int* table) {
  const int atom = thread_index();
  if (atom >= atoms) return;
  uint place = first_place_of(ids[atom], bits);
  while (atomic_cmpxchg(table + place, -1, atom) >= 0) place = next_place(place, bits);
}

// Marks in set 0 the rows whose owner is an owned atom, and in set 1 those of them whose atoms are all on this rank.
KERNEL mark_local_rows(const int count, const int owned, const RowLayout layout, const int bits,
                       GLOBAL const int* table, GLOBAL const int* ids, GLOBAL const int* rows, GLOBAL int* marks,
                       GLOBAL int* counts) {
  if (thread_index() >= count) return;
  GLOBAL const int* row = rows + (int64)thread_index() * layout.width;
  const int owner = atom_with_id(row[layout.owner], bits, table, ids);
  if (owner < 0 || owner >= owned) return;
  mark(0, thread_index(), count, marks, counts);
  for (int k = layout.first_id; k < layout.first_id + layout.id_count; ++k) {
    if (row[k] >= 0 && atom_with_id(row[k], bits, table, ids) < 0) return;
  }
  mark(1, thread_index(), count, marks, counts);
}

// Marks each row whose owner has left, in the set of the neighbor rank that it went to. The table finds an ID among
// `ids`, where those of set k end at ends[k].
KERNEL mark_departed_rows(const int count, const RowLayout layout, const int bits, GLOBAL const int* table,
                          GLOBAL const int* ids, GLOBAL const int* ends, GLOBAL const int* rows, GLOBAL int* marks,
                          GLOBAL int* counts) {
  if (thread_index() >= count) return;
  const int place = atom_with_id(rows[(int64)thread_index() * layout.width + layout.owner], bits, table, ids);
  if (place < 0) return;
  int set = 0;
  while (place >= ends[set]) ++set;
  mark(set, thread_index(), count, marks, counts);
}

// Copies the `count` rows that `members` lists from `first` on, with indices in the host's order in place of IDs.
KERNEL link_rows(const int first, const int count, const RowLayout layout, const int bits, GLOBAL const int* table,
                 GLOBAL const int* ids, GLOBAL const int* members, GLOBAL const int* rows, GLOBAL int* linked) {
  if (thread_index() >= count) return;
  GLOBAL const int* row = rows + (int64)members[first + thread_index()] * layout.width;
  for (int k = 0; k < layout.width; ++k) {
    const bool is_id = k >= layout.first_id && k < layout.first_id + layout.id_count && row[k] >= 0;
    linked[(int64)thread_index() * layout.width + k] = is_id ? atom_with_id(row[k], bits, table, ids) : row[k];
  }
}

// Links each TIP4P oxygen to its hydrogens, which have the next two IDs, and the hydrogens back to an owned oxygen.
// `links` holds two ints for each atom, and starts as -1; see place_virtual_sites in virtual_sites.cl. Only an owned
// oxygen's missing hydrogen is a fault, since the halo cuts through molecules only beyond the cutoff.
KERNEL link_water(const int owned, const int atoms, const int oxygen_type, const int bits, GLOBAL const int* table,
                  GLOBAL const int* ids, GLOBAL const int* types, GLOBAL const int* device_index, GLOBAL int* links,
                  GLOBAL Status* status, const int slot) {
  const int atom = thread_index();
  if (atom >= atoms || types[atom] != oxygen_type) return;
  const int first = atom_with_id(ids[atom] + 1, bits, table, ids),
            second = atom_with_id(ids[atom] + 2, bits, table, ids);
  if (first < 0 || second < 0) {
    if (atom < owned) raise_fault(fault_source(status, slot, device_index[atom], -1), FAULT_HYDROGEN_MISSING, 0);
    return;
  }
  links[2 * (int64)atom] = first, links[2 * (int64)atom + 1] = second;
  if (atom < owned) links[2 * (int64)first + 1] = links[2 * (int64)second + 1] = atom;
}
