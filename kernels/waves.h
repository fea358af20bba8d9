// What the long-range sums share. Their charges are scaled as those of the sites are.
#pragma once

#include "kernels/lanes.h"
#include "kernels/triples.h"
#include "kernels/vectors.h"

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real re, im;
} Complex;

// In radians for each length unit.
typedef Triple Wave;

DEVICE Vector fractions_of(const Point position, const Reciprocal cell) {
  const Vector d = scaled(1 / LENGTH_UNIT, displacement(POINT_OF(cell.origin), position));
  return TRIANGLE_TIMES(cell.inverse, d);
}

// The wave with so many periods along each edge.
DEVICE Vector exact_wave_of(const int a, const int b, const int c, const Reciprocal cell) {
  return scaled(ACCUM(6.28318530717958647692), vector(cell.inverse[0] * a, cell.inverse[3] * a + cell.inverse[1] * b,
                                                      cell.inverse[4] * a + cell.inverse[5] * b + cell.inverse[2] * c));
}

DEVICE Wave wave_of(const int a, const int b, const int c, const Reciprocal cell) {
  const Vector exact = exact_wave_of(a, b, c, cell);
  return triple(exact.x, exact.y, exact.z);
}

// The potential of a unit wave of Gaussian charges. The exponential would magnify a float's rounding.
DEVICE accum response_to(const Vector k, const Reciprocal cell) {
  return cell.strength * exp(-cell.gaussian_width * squared_length(k)) / squared_length(k);
}

// Fills in the tally of a wave with this energy.
DEVICE void tally_wave(real* tally, const real energy, const Wave k, const Reciprocal cell) {
  const real square = triple_dot(k, k),
             stiffness = square > 0 ? -2 * energy * (1 / square + (real)cell.gaussian_width) : 0;
  tally[0] = energy;
  tally[1] = energy + stiffness * k.x * k.x, tally[2] = energy + stiffness * k.y * k.y;
  tally[3] = energy + stiffness * k.z * k.z;
  tally[4] = stiffness * k.x * k.y, tally[5] = stiffness * k.x * k.z, tally[6] = stiffness * k.y * k.z;
}

// `pull` is in energy per length unit.
DEVICE void store_pull(GLOBAL Vector* force, Vector pull, const Reciprocal cell) {
  if (!cell.pulls_along_z) pull.z = 0;
  *force = add_scaled(cell.adds_to_forces ? *force : vector(0, 0, 0), 1 / LENGTH_UNIT, pull);
}
