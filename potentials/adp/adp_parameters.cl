// The kernel parameters of both passes of the angular-dependent potential.
#pragma once

#include "potentials/adp/graded_table.cl"

// Describes one ordered pair of types. Each of its functions of r is given by the index of its first record; see
// graded_table.cl.
SHARED_STRUCT(AdpPairParameters) {
  real cutoff_squared;
  MEMBER(GradedGrid) grid;
  int density_at_center, density_at_neighbor, pair_energy_times_r, dipole, quadrupole;
  int padding;
};
