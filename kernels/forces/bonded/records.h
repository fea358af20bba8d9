// What the host and the kernels share about bonded terms.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These are the parameters of the kernel bonded_terms.
SHARED_STRUCT(BondedLaunch) { int terms, atom_types, slot; };

// These are the parameters of the kernel choose_images.
SHARED_STRUCT(ImageChoice) {
  // An image within this distance is sure to be the closest, and to be among the ghosts.
  accum short_length_squared;
  int terms, num_atoms, owned;
};

END_SHARED
