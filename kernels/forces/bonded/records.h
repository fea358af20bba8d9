// What the host and the kernels share about bonded terms.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

SHARED_STRUCT(BondedLaunch) {
  int terms, atom_types;
  unsigned step;
};

SHARED_STRUCT(ImageChoice) {
  // An image within this distance is sure to be the closest, and to be among the ghosts.
  accum short_length_squared;
  int terms, num_atoms, owned;
};

END_SHARED
