// Gives each corner of each bonded term a slot among its atom's, in the order of the terms: a counting sort.
//
// A row is a type, the corners' atoms, and one more word. Every `step`-th corner gets a share, if its atom is below
// `receivers`.
#include "kernels/prelude.h"

// Counts the shares or, given `placements`, takes a place for each.
KERNEL bin_shares(const int terms, const int corners, const int step, const int receivers, GLOBAL const int* rows,
                  GLOBAL int* counts, GLOBAL const int* starts, GLOBAL int* placements) {
  const int term = thread_index();
  for (int corner = 0; corner < corners && term < terms; corner += step) {
    const int atom = rows[(int64)term * (corners + 2) + 1 + corner];
    if (atom >= receivers) continue;
    const int before = atomic_add(counts + atom, placements ? -1 : 1);
    if (placements) placements[starts[atom] + before - 1] = term * corners + corner;
  }
}

// See bonded_terms in bonded_loop.cl for the columns.
KERNEL order_shares(const int terms, const int corners, const int step, const int receivers, GLOBAL const int* rows,
                    GLOBAL const int* starts, GLOBAL const int* placements, GLOBAL int* columns) {
  const int term = thread_index();
  if (term >= terms) return;
  columns[term] = rows[(int64)term * (corners + 2)];
  for (int corner = 0; corner < corners; ++corner) {
    const int atom = rows[(int64)term * (corners + 2) + 1 + corner];
    int slot = -1;
    if (corner % step == 0 && atom < receivers) {
      slot = starts[atom];
      for (int k = starts[atom]; k < starts[atom + 1]; ++k) slot += placements[k] < term * corners + corner;
    }
    columns[(int64)(1 + corner) * terms + term] = atom;
    columns[(int64)(1 + corners + corner) * terms + term] = slot;
  }
}
