// Gives each member of each bonded term a slot among its atom's, in the order of the terms: a counting sort.
//
// A row is a type, the members' atoms, and one more word. Every `step`-th member gets a partial force, if its atom is
// below `receivers`.
#include "kernels/core/prelude.h"

// Counts each atom's partial forces or, given `placements`, takes a place for each in any order.
KERNEL bin_slots(const int terms, const int num_atoms, const int step, const int receivers, GLOBAL const int* rows,
                 GLOBAL int* counts, GLOBAL const int* starts, GLOBAL int* placements) {
  const int term = thread_index();
  for (int member = 0; member < num_atoms && term < terms; member += step) {
    const int atom = rows[(int64)term * (num_atoms + 2) + 1 + member];
    if (atom >= receivers) continue;
    const int before = atomic_add(counts + atom, placements ? -1 : 1);
    if (placements) placements[starts[atom] + before - 1] = term * num_atoms + member;
  }
}

// Ranks each atom's places by term, so that its sum has a fixed order, and writes the columns that bonded_terms reads.
KERNEL order_slots(const int terms, const int num_atoms, const int step, const int receivers, GLOBAL const int* rows,
                   GLOBAL const int* starts, GLOBAL const int* placements, GLOBAL int* columns) {
  const int term = thread_index();
  if (term >= terms) return;
  columns[term] = rows[(int64)term * (num_atoms + 2)];
  for (int member = 0; member < num_atoms; ++member) {
    const int atom = rows[(int64)term * (num_atoms + 2) + 1 + member];
    int slot = -1;
    if (member % step == 0 && atom < receivers) {
      slot = starts[atom];
      for (int k = starts[atom]; k < starts[atom + 1]; ++k) slot += placements[k] < term * num_atoms + member;
    }
    columns[(int64)(1 + member) * terms + term] = atom;
    columns[(int64)(1 + num_atoms + member) * terms + term] = slot;
  }
}
