// What the host and the kernels share about operations on single atoms and on scalars.
#pragma once

#include "kernels/atoms/field_bits.h"
#include "kernels/core/shared.h"

BEGIN_SHARED

// Bounds an atom's displacement since the last rebuild by `share` of what the box's own motion has left of `span`.
SHARED_STRUCT(DisplacementLimit) { accum span, share; };

// These are the kernel parameters of a launch that may end its turn; see kernels/ops/turn_end.h.
SHARED_STRUCT(TurnEnd) {
  // An atom beyond the first limit halts the next turn if `checks` is set. One beyond the second is a fault if
  // `watches` is set.
  MEMBER(DisplacementLimit) halting, faulty;
  int ends, always_halts, checks, watches;
};

// These are the kernel parameters that every launch of run_tasks has, whatever its operations.
SHARED_STRUCT(TaskLaunch) {
  MEMBER(TurnEnd) end;
  int atoms, types, mass_is_per_atom, image_words, slot;
};

// One launch of update_scalars takes at most so many operations, and the sums of so many other launches.
enum { MOST_SCALAR_OPERATIONS = 16, MOST_SUM_INPUTS = 16 };

// These are the kernel parameters that every launch of update_scalars has, whatever its operations.
SHARED_STRUCT(ScalarLaunch) {
  // These say where in the Status each state lies, and how many rows each input has.
  int offsets[MOST_SCALAR_OPERATIONS], rows[MOST_SUM_INPUTS];
  int slot, padding;
};

// Lets the device follow a ramp over a run. A turn's step lies (turn + first) mod 2^32 plus `wraps` steps into it.
SHARED_STRUCT(RunProgress) {
  accum wraps, inverse_length;
  unsigned first, padding;
};

END_SHARED
