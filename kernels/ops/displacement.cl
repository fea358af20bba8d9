// How far atoms have moved since the lists were built.
#pragma once

SHARED_STRUCT(WatchDisplacement) { MEMBER(PositionWatch) watch; };

#ifdef DEVICE
#include "kernels/ops/position_watch.h"

// A maximum would pass over NaN, so that counts as infinitely far.
DEVICE void find_displacement(Atom* atom, accum* maxima) {
  const accum squared = squared_length(displacement(atom->xhold, atom->position));
  maxima[0] = isnan(squared) ? INFINITY : squared;
}

DEVICE void watch_displacement(const WatchDisplacement p, Atom* atom, GLOBAL accum* faults) {
  watch_position(p.watch, thread_index(), atom->position, atom->xhold, (GLOBAL FaultLog*)faults);
}
#endif
