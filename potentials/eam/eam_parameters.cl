// Tables are given by the index of their first record.
#pragma once

SHARED_STRUCT(EamPairParameters) {
  real cutoff_squared, steps_per_length, scale;
  int intervals;
  int density_at_center, density_at_neighbor, pair_energy_times_r;
  int padding;
};

SHARED_STRUCT(EamTypeParameters) {
  real steps_per_density, largest_density, scale;
  int intervals;
  // -1 for a type that takes no part.
  int embedding;
  int padding;
};
