// Operations that measure how far atoms have moved since the last rebuild.
#pragma once

SHARED_STRUCT(WatchDisplacement) { MEMBER(PositionWatch) watch; };

#ifdef DEVICE
#include "kernels/ops/position_watch.h"

// Finds the largest squared displacement. A maximum would pass over NaN, so that counts as infinitely far.
DEVICE void find_displacement(Atom* atom, accum* maxima) {
  const accum squared = squared_length(displacement(atom->xhold, atom->position));
  maxima[0] = isnan(squared) ? INFINITY : squared;
}

// Raises a fault if the atom has moved too far for the old lists; see position_watch.h.
DEVICE void watch_displacement(const WatchDisplacement p, Atom* atom, GLOBAL accum* faults) {
  watch_position(p.watch, thread_index(), atom->position, atom->xhold, (GLOBAL FaultLog*)faults);
}
#endif
