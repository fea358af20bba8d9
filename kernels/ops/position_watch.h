// The guard on a step that neither checks displacements nor rebuilds the lists, and so uses old lists unseen.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/ops/records.h"

// Raises a fault if atom i's position is not a number, or so far from xhold that its PosType could wrap around.
DEVICE void watch_position(const PositionWatch watch, const int i, const coord3 position, const coord3 xhold,
                           GLOBAL FaultLog* faults) {
  const FaultSource source = fault_source(faults, watch.step, i, -1);
  const accum squared = squared_length(displacement(xhold, position));
  if (is_lost(position.x) || is_lost(position.y) || is_lost(position.z)) {
    raise_fault(source, FAULT_NOT_A_NUMBER, 0);
  } else if (squared > watch.farthest_squared) {
    raise_fault(source, FAULT_LIST_OUTRUN, sqrt(squared));
  }
}
