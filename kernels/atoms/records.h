// What the host and the kernels share about rows that name atoms by their IDs.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// Describes rows of `width` ints, of which `id_count`, from column `first_id` on, are atoms' IDs. A negative ID stands
// for no atom. Column `owner` holds the ID of the atom that the row belongs to.
SHARED_STRUCT(RowLayout) { int width, owner, first_id, id_count; };

END_SHARED
