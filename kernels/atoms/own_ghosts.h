// Lets the thread that changes an atom bring its periodic ghosts up to date too, which spares a small system a launch.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/atoms/records.h"
#include "kernels/domain/box_state.h"

// Holds an atom's count of ghosts, and then each one's packed index with its shift above it, in two bits for each edge.
typedef struct __attribute__((aligned(16))) {
  int count;
  uint ghosts[MOST_OWN_GHOSTS];
} OwnGhosts;

#define FOR_EACH_OWN_GHOST(k, own) _Pragma("unroll") for (int k = 0; k < MOST_OWN_GHOSTS; ++k) if (k < (own).count)

// Returns atom i's ghosts, of which there are none if `table` is null.
DEVICE OwnGhosts own_ghosts_of(const int i, GLOBAL const OwnGhosts* table) {
  OwnGhosts own = {0, {0, 0, 0, 0, 0, 0, 0}};
  if (table) own = table[i];
  return own;
}

DEVICE uint own_ghost(const int index, const int a, const int b, const int c) {
  return index | (uint)((a + 1) | (b + 1) << 2 | (c + 1) << 4) << OWN_GHOST_BITS;
}
DEVICE int index_of_ghost(const uint ghost) { return ghost & ((1 << OWN_GHOST_BITS) - 1); }

// Returns a PosType shifted by whole box edges. The edges are rounded before they are multiplied, so both atoms of a
// pair see exactly opposite separations.
DEVICE PosType shifted_postype(PosType postype, const int a, const int b, const int c, const Lattice lattice) {
  postype.x +=
      a * to_packed_coord(lattice.length[0]) + b * to_packed_coord(lattice.xy) + c * to_packed_coord(lattice.xz);
  postype.y += b * to_packed_coord(lattice.length[1]) + c * to_packed_coord(lattice.yz);
  postype.z += c * to_packed_coord(lattice.length[2]);
  return postype;
}

// Stores the PosTypes of an atom's ghosts.
DEVICE void move_own_ghosts(const OwnGhosts own, const PosType postype, GLOBAL const Status* status,
                            GLOBAL PosType* postypes) {
  if (own.count == 0) return;
  const Lattice lattice = BOX_OF(status)->periods.lattice;
  FOR_EACH_OWN_GHOST(k, own) {
    const int code = own.ghosts[k] >> OWN_GHOST_BITS;
    postypes[index_of_ghost(own.ghosts[k])] =
        shifted_postype(postype, (code & 3) - 1, (code >> 2 & 3) - 1, (code >> 4) - 1, lattice);
  }
}
