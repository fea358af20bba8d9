// What the host and the kernels share about contacts between spheres.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// A contact's history has up to two parts of four numbers; see History in touch.h.
enum { HISTORY_PART_SIZE = 4, HISTORY_SIZE = 2 * HISTORY_PART_SIZE };

// These are the ways in which a host's half list chooses the first atom of a pair; see is_second in history.cl.
enum { FIRST_BY_INDEX, FIRST_BY_BIN, FIRST_BY_ID };

// Holds the parameters of the kernel contact_forces.
SHARED_STRUCT(ContactLaunch) {
  real timestep;
  real special_weight[3];
  int advances;
  int atoms, types, rows;
  int adds_to_forces, adds_to_torques;
  int tallies_per_atom;
  int slot;
};

// Describes the host's half list, whose bins start at `origin`.
SHARED_STRUCT(HalfListOrder) {
  coord origin[3];
  accum inverse_bin_size[3];
  int rule;
};

// Says how many contacts the table holds, and whether the lists that were last built are whole.
typedef struct {
  int count, lists_are_whole;
} ContactTableState;

END_SHARED
