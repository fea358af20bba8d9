// How a kernel reads the Status. `slot` is the parity of the launch's turn.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"

// Points to the scalars of this type that start `offset` bytes into the room.
#define SCALARS_AT(Type, status, offset) ((GLOBAL Type*)((status)->scalars + (offset) / 4))

// Returns whether the turn must wait for the host. A launch then changes nothing that outlasts the turn.
DEVICE bool is_halted(GLOBAL const Status* status, const int slot) { return status->halted[slot] != 0; }

// Returns whether a kernel with barriers may just return in a halted turn. PoCL miscompiles what follows a barrier that
// can be skipped, so such a kernel must also be right if it goes on.
DEVICE bool may_leave(GLOBAL const Status* status, const int slot) { return HAS_SHUFFLES && is_halted(status, slot); }
