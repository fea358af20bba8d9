// What the host and the kernels share about sums of per-atom tallies.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// One launch adds up so many arrays.
enum { TALLY_INPUTS = 8 };

// These are the parameters of the kernel add_up_tallies.
typedef struct {
  int atoms;
  // This is 1 for the energy, 6 for the virial and CENTROID_COUNT for the centroid virial.
  int columns;
  // This has a bit for each input that holds centroid virials, and not tallies.
  int centroid_inputs;
  int adds;
} TallySumLaunch;

END_SHARED
