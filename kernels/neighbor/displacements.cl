// Watches how far the packed atoms have moved since a sort.
#include "kernels/atoms/postype.h"
#include "kernels/core/status.h"

// Keeps the PosTypes of `count` packed atoms, and clears `largest`.
KERNEL hold_postypes(const int count, GLOBAL const PosType* postypes, GLOBAL PosType* held, GLOBAL int* largest) {
  const int i = thread_index();
  if (i == 0) *largest = 0;
  if (i < count) held[i] = postypes[i];
}

// Raises `largest`, the bits of a float, to each displacement beyond `limit`. Lengths are in units of LENGTH_UNIT. The
// remote ghosts, from `owned` to before `atoms`, are watched through their packed copies.
KERNEL find_largest_displacement(const int owned, const int atoms, const float limit, GLOBAL const PosType* postypes,
                                 GLOBAL const PosType* held, GLOBAL int* largest, GLOBAL const Status* status,
                                 const int slot) {
  const int i = thread_index();
  if (i >= status->packed_count || (i >= owned && i < atoms) || is_halted(status, slot)) return;
  const float squared = squared_distance(separation(postypes[i], held[i]));
  if (squared > limit * limit) atomic_max(largest, as_int(sqrt(squared)));
}
