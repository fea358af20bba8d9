// What the host and the kernels share about velocity profiles and velocity swaps.
#pragma once

#include "kernels/ops/baths/profile_bins.h"

BEGIN_SHARED

enum {
  // So many threads add up the blocks' shares of a bin. No block is smaller.
  PROFILE_LANES = 16,
  // A partner of a swap has these numbers: its velocity, its mass, its key, and its place among this rank's partners.
  // The mass is 0 if there is no partner, and the place is -1 if the atom is another rank's.
  PARTNER_MASS = 3,
  PARTNER_KEY,
  PARTNER_PLACE,
  PARTNER_COLUMNS,
};

// These are the parameters of a launch over a group, or over all atoms for the bits 0.
SHARED_STRUCT(GroupLaunch) { int atoms, group_bits, mass_is_per_atom, slot; };

// `periodic_axes` has a bit for each axis, x lowest.
SHARED_STRUCT(ProfileGrid) { int counts[3], periodic_axes; };

SHARED_STRUCT(SwapRule) {
  // Momentum is swapped between the atoms whose speeds along `velocity_axis` are nearest to this.
  accum target;
  // This is negative if whole velocities are swapped.
  int velocity_axis;
  int axis, is_periodic, slabs, swaps;
  // Each of so many blocks names at most `kept` candidates for each of the two slabs.
  int blocks, kept;
  int total_offset;
};

// Names an atom by its indices in the host's order and in the device's. The lowest keys are swapped.
SHARED_STRUCT(SwapCandidate) {
  accum key;
  int host_index, index;
};

END_SHARED
