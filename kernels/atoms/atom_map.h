// A hash table from IDs to atoms in the host's order. It has 2^bits places, of which half or more are empty and hold
// -1.
#pragma once

#include "kernels/core/precision.h"

// Returns the first place to probe for an ID. Runs of eight IDs stay together, so that a molecule's atoms share a line
// of the cache.
DEVICE uint first_place_of(const int id, const int bits) {
  return ((uint)id / 8 * 2654435769u >> (32 - bits) & ~7u) + (uint)id % 8;
}

// Returns the next place to probe. The stride leaves the run, and is odd so that it reaches every place.
DEVICE uint next_place(const uint place, const int bits) { return (place + 9) & ((1u << bits) - 1); }

// Returns an atom's index in the host's order, or -1 if this rank does not have the atom.
DEVICE int atom_with_id(const int id, const int bits, GLOBAL const int* table, GLOBAL const int* ids) {
  uint place = first_place_of(id, bits);
  while (table[place] >= 0 && ids[table[place]] != id) place = next_place(place, bits);
  return table[place];
}
