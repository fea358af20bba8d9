// What the host and the kernels share about rows that name atoms by their IDs.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// Rows of ints, some of which are atoms' IDs. A negative one stands for no atom.
SHARED_STRUCT(RowLayout) { int width, owner, first_id, id_count; };

END_SHARED
