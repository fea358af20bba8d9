// What the host and the kernels share about ghosts, and about rows that name atoms by their IDs.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// An atom has at most so many periodic ghosts where it keeps them up to date itself, and their indices have so many
// bits.
enum { MOST_OWN_GHOSTS = 7, OWN_GHOST_BITS = 26 };

// Describes rows of `width` ints, of which `id_count`, from column `first_id` on, are atoms' IDs. A negative ID stands
// for no atom. Column `owner` holds the ID of the atom that the row belongs to.
SHARED_STRUCT(RowLayout) { int width, owner, first_id, id_count; };

END_SHARED
