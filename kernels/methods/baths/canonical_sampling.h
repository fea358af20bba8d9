// What the host and the kernels share about the thermostats of Bussi and Parrinello. The equations are in
// lib/methods/baths/canonical_sampling.h.
#pragma once

#include "kernels/methods/couplings.h"

BEGIN_SHARED

// The host draws the random numbers of this many steps at once, and waits before it sends them. It is a power of two.
enum { RESAMPLINGS_AHEAD = 128 };

// Holds the random numbers of one step of stochastic rescaling: R_1, and the sum of the squares of the others.
SHARED_STRUCT(Resampling) { accum first, other_squares; };

// `decay` is exp(-dt / Tdamp). The random numbers lie at `offset` in the Status, by step modulo RESAMPLINGS_AHEAD.
SHARED_STRUCT(ResampleEnergy) {
  MEMBER(RunProgress) run;
  accum start, stop, decay;
  int offset, padding;
};

SHARED_STRUCT(WeighRandomVelocities) {
  MEMBER(RunProgress) run;
  accum start, stop, decay;
};

// Returns the factor by which stochastic rescaling changes the kinetic energy. `share` is T_target / (T N_f).
SHARED_FUNCTION accum resampled_ratio(const MEMBER(Resampling) draw, const accum decay, const accum share) {
  const accum spread = (1 - decay) * share;
  return decay + spread * (draw.first * draw.first + draw.other_squares) + 2 * draw.first * sqrt(decay * spread);
}

END_SHARED
