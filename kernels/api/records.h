// What the host and the kernels share about the arrays of a ForceCalculator's caller.
#pragma once

#include "kernels/ops/records.h"

BEGIN_SHARED

// These are the parameters of take_positions.
SHARED_STRUCT(PositionIntake) {
  MEMBER(TurnEnd) end;
  int atoms, types, slot, padding;
};

END_SHARED
