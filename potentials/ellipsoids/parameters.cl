// The parameters of a pair of types that pair_style gayberne and resquared share. `wells` comes from the relative well
// depths along a body's three axes, as the CPU style keeps them, and has no unit.
#pragma once

#include "potentials/ellipsoids/geometry.cl"
#include "potentials/pair/lj/lennard_jones.cl"

#define ELLIPSOID_MEMBERS                                                         \
  real epsilon;                                                                   \
  IN_LENGTH(1) sigma;                                                             \
  /* It shifts only two spheres, which have the plain Lennard-Jones potential. */ \
  real energy_shift;                                                              \
  /* These are for the center, then for the neighbor. */                          \
  real is_sphere[2];                                                              \
  IN_LENGTH(1) semiaxes[2][3];                                                    \
  real wells[2][3]

#ifdef DEVICE
#define REAL3_OF(array) make_real3((array)[0], (array)[1], (array)[2])

// Returns the shifted Lennard-Jones term of two spheres.
DEVICE PairTerm between_spheres(const real epsilon, const real sigma, const real energy_shift, const Pair pair) {
  const PairTerm term = lennard_jones(4 * epsilon, sigma * sigma, pair.r_squared);
  return pair_term_of(term.energy - energy_shift, term.force_over_r);
}
#endif
