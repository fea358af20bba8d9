// The arrays of a chunk of atoms. Each has so many rows for each atom, and those of SNAP_TILE atoms are interleaved.
// The threads of a tile thus do the same task for their atoms, with the same branches and adjacent addresses.
#pragma once

#include "kernels/core/status.h"
#include "potentials/snap/records.cl"

// Says what a thread works on. The atom counts from the chunk's first.
typedef struct {
  int atom, task;
  bool is_active;
} Place;

DEVICE Place place_of_thread(const SnapLaunch launch, GLOBAL const Status* status) {
  const int group = thread_index() / SNAP_TILE;
  const int atom = group / launch.tasks * SNAP_TILE + thread_index() % SNAP_TILE;
  const Place place = {atom, group % launch.tasks, atom < launch.atoms && !is_halted(status, launch.slot)};
  return place;
}

// Returns the index of an atom's first row in an array of so many. The others follow SNAP_TILE apart.
DEVICE int first_row_of(const int atom, const int rows) {
  return atom / SNAP_TILE * rows * SNAP_TILE + atom % SNAP_TILE;
}

// Returns how many neighbors an atom has, given the slots at which its channels end.
DEVICE int neighbor_count(const SnapLaunch launch, GLOBAL const int* ends, const int atom) {
  return ends[first_row_of(atom, launch.channels) + (launch.channels - 1) * SNAP_TILE];
}
