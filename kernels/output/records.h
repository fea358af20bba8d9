// What the host and the kernels share about the sample log.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // One launch finishes the sums of so many earlier ones.
  LOG_INPUTS = 8,
  // The log starts with two cursors. A launch reads one and writes the other, so that no block sees its changes.
  LOG_HEADER_WORDS = 2,
};

// Says where a launch appends. Its arguments thus stay the same from sample to sample.
typedef struct {
  int slot;
  int cursor;
  int starts_log;
  int words;
} LogPlace;

// Names the columns that a launch finishes. Those of input k start at `first[k]`, and go to the blocks before `end[k]`.
typedef struct {
  int rows[LOG_INPUTS], first[LOG_INPUTS], end[LOG_INPUTS];
  unsigned maxima[LOG_INPUTS];
} LoggedSums;

END_SHARED
