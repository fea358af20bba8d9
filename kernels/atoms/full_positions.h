// The positions of packed atoms with all their digits.
#pragma once

#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"

typedef struct {
  // These are the positions of the owned atoms and the remote ghosts, which are so many.
  GLOBAL const coord3* positions;
  int atoms;
  GLOBAL const int2* periodic_ghosts;
  GLOBAL const Status* status;
} FullPositions;

DEVICE coord3 position_of(const FullPositions full, const int i) {
  if (i < full.atoms) return full.positions[i];
  const int2 ghost = full.periodic_ghosts[i - full.atoms];
  return shifted(full.positions[ghost.x], decode_shift(ghost.y), BOX_OF(full.status)->periods.lattice);
}
