// What the host and the kernels share about the pair loop.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // An atom's moments are a row of MOMENT_ROW reals, of which the first MOMENT_COUNT are in use; see moments.h.
  MOMENT_COUNT = 9,
  MOMENT_ROW = 12,
  // The pair loop reads them in tiles of so many atoms, each of which is TILE_RECORDS real4s.
  MOMENT_TILE = 32,
  TILE_RECORDS = MOMENT_TILE * MOMENT_COUNT / 4,
};

// This chooses a step's random numbers, once the turn is added to the step. Multiplied by a formula's amplitude,
// `scale` gives a standard deviation.
SHARED_STRUCT(PairNoise) {
  real scale;
  unsigned seed, step_low, step_high;
};

// These are the parameters of the kernels pair_forces and pair_embedding.
SHARED_STRUCT(PairLaunch) {
  MEMBER(PairNoise) noise;
  // These are the weights of 1-2, 1-3 and 1-4 partners.
  real special_weight[3], coulomb_weight[3];
  int atoms, types, rows;
  int adds_to_forces, stores_forces, adds_to_aux_outputs;
  int tallies_per_atom;
  int reports_overflow;
  int slot;
};

END_SHARED
