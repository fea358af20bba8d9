// The 12-6 Lennard-Jones potential, which several styles cut off in their own ways:
//   E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
// epsilon is an energy, and sigma is a distance.
#pragma once

#ifdef DEVICE
DEVICE PairTerm lennard_jones(const real four_epsilon, const real sigma_squared, const real r_squared) {
  const real inverse_r_squared = inverse_of_square(r_squared);
  const real ratio_squared = sigma_squared * inverse_r_squared;
  const real sixth = ratio_squared * ratio_squared * ratio_squared;
  const real attraction = four_epsilon * sixth;
  return pair_term_of(attraction * (sixth - 1), attraction * (12 * sixth - 6) * inverse_r_squared);
}
#endif
