// The kernel parameters of both passes of the embedded-atom method. Tables are given by the index of their first
// record.
#pragma once

// Describes one ordered pair of types, and its tables over r.
SHARED_STRUCT(EamPairParameters) {
  real cutoff_squared, steps_per_length, scale;
  int intervals;
  int density_at_center, density_at_neighbor, pair_energy_times_r;
  int padding;
};

// Describes one type, and its table over rho.
SHARED_STRUCT(EamTypeParameters) {
  accum first_density, steps_per_density, least_density;
  real largest_density, scale;
  int intervals;
  // This is -1 for a type that takes no part.
  int embedding;
};
