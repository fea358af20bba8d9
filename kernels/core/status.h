// How a kernel reads the Status. `slot` is the parity of the launch's turn.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"

// Points to the scalars of this type that start `offset` bytes into the room.
#define SCALARS_AT(Type, status, offset) ((GLOBAL Type*)((status)->scalars + (offset) / 4))

// Returns whether the turn must wait for the host. A launch then changes nothing that outlasts the turn.
DEVICE bool is_halted(GLOBAL const Status* status, const int slot) { return status->halted[slot] != 0; }
