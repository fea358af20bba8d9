// Everaers and Ejtehadi's integrals of the Lennard-Jones potential over spheres. A radius of 0 stands for a solvent
// particle. Their terms nearly cancel, so they are computed as sums are.
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(Colloid) {
  FORMULA_CUTOFF;
  real hamaker;
  IN_LENGTH(1) sigma, larger_radius, smaller_radius;
  real energy_shift;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{}.with_faults();
#endif
};

#ifdef DEVICE
#define LONG_FORMULA

// For a Hamaker constant of 1. The slope is with respect to r.
typedef struct {
  accum energy, slope;
} Integral;

DEVICE Integral sphere_and_point(const accum radius, const accum sigma, const accum r) {
  const accum a = radius * radius, s = r * r, inverse = 1 / ((r - radius) * (r + radius));
  const accum ratio = sigma * inverse, cube = ratio * ratio * ratio, size = 2 * radius * a * cube / 9;
  const accum moment = ((a / 3 + 3 * s) * a + ACCUM(4.2) * s * s) * a + s * s * s;
  const accum moment_slope = (3 * a + ACCUM(8.4) * s) * a + 3 * s * s;
  const Integral sum = {size * (moment * cube * cube - 1),
                        2 * r * size * ((moment_slope - 9 * moment * inverse) * cube * cube + 3 * inverse)};
  return sum;
}

DEVICE Integral two_spheres(const accum first, const accum second, const accum sigma, const accum r) {
  Integral repulsion = {0, 0}, attraction = {0, 0};
  // Over the four distances between the spheres' poles.
  for (int k = 0; k < 4; ++k) {
    const accum a = k & 1 ? -first : first, b = k & 2 ? -second : second, sign = k == 0 || k == 3 ? 1 : -1;
    const accum s = a + b, inverse = 1 / (r + s), square = sigma * sigma * inverse * inverse;
    const accum power = sign * square * square * square * inverse;
    const accum term = (r * r + 7 * r * s + 6 * s * s + 30 * a * b) * power;
    repulsion.energy += term, repulsion.slope += (2 * r + 7 * s) * power - 7 * term * inverse;
    attraction.energy += first * second * inverse,
        attraction.slope += (sign - first * second * (inverse + 1 / r) / r) * inverse;
  }
  const accum difference = first - second;
  const accum logarithm = log1p(-4 * first * second / (r * r - difference * difference));
  const Integral sum = {repulsion.energy / (37800 * r) - (attraction.energy / r + logarithm) / 6,
                        (repulsion.slope - repulsion.energy / r) / (37800 * r) - attraction.slope / 6};
  return sum;
}

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  PairTerm term;
  if (p.larger_radius == 0) {
    term = lennard_jones(p.hamaker / 36, p.sigma * p.sigma, pair.r_squared);
  } else {
    const accum r = sqrt((accum)pair.r_squared + pair.lost_square);
    if (r <= (accum)p.larger_radius + p.smaller_radius && pair.r_squared < p.cutoff_squared) {
      raise_fault(pair.faults, p.smaller_radius == 0 ? FAULT_INSIDE_COLLOID : FAULT_COLLOIDS_OVERLAP, r * LENGTH_UNIT);
    }
    const Integral sum = p.smaller_radius == 0 ? sphere_and_point(p.larger_radius, p.sigma, r)
                                               : two_spheres(p.larger_radius, p.smaller_radius, p.sigma, r);
    term = pair_term_of((real)(p.hamaker * sum.energy), (real)(-p.hamaker * sum.slope / r));
  }
  term.energy -= p.energy_shift;
  return term;
}
#endif
