// pair_style colloid: the Lennard-Jones potential, integrated over spheres of radii a1 and a2. For two colloids,
//   E = -A / 6 (2 a1 a2 / (r^2 - (a1 + a2)^2) + 2 a1 a2 / (r^2 - (a1 - a2)^2)
//               + ln((r^2 - (a1 + a2)^2) / (r^2 - (a1 - a2)^2)))
//       + A sigma^6 / (37800 r) sum of sign(a b) (r^2 + 7 r s + 6 s^2 + 30 a b) / (r + s)^7
// where the sum runs over a = +-a1 and b = +-a2, and s = a + b. A radius of 0 stands for a solvent particle. For a
// colloid of radius a and a solvent particle, and for two solvent particles,
//   E = 2 A a^3 sigma^3 / (9 (r^2 - a^2)^3)
//       ((5 a^6 + 45 a^4 r^2 + 63 a^2 r^4 + 15 r^6) sigma^6 / (15 (r^2 - a^2)^6) - 1)
//   E = A / 36 ((sigma / r)^12 - (sigma / r)^6)
// Each is less energy_shift. The Hamaker constant A is an energy, and sigma and the radii are distances. The terms
// nearly cancel, so they are computed in the precision of sums.
// Everaers, Ejtehadi, Phys Rev E, 67, 041710 (2003).
#pragma once

#include "potentials/pair/lj/lennard_jones.cl"

PAIR_PARAMETERS(Colloid) {
  FORMULA_CUTOFF;
  real A;
  IN_LENGTH(1) sigma, larger_radius, smaller_radius;
  real energy_shift;
#ifndef DEVICE
  static constexpr PairTraits traits = PairTraits{}.with_faults();
#endif
};

#ifdef DEVICE
#define LONG_FORMULA

// Holds an energy for a Hamaker constant of 1, and its slope with respect to r.
typedef struct {
  accum energy, slope;
} Integral;

// Returns the integral for a colloid and a solvent particle.
DEVICE Integral sphere_and_point(const accum radius, const accum sigma, const accum r) {
  const accum a = radius * radius, s = r * r, inverse = 1 / ((r - radius) * (r + radius));
  const accum ratio = sigma * inverse, cube = ratio * ratio * ratio, size = 2 * radius * a * cube / 9;
  const accum moment = ((a / 3 + 3 * s) * a + ACCUM(4.2) * s * s) * a + s * s * s;
  const accum moment_slope = (3 * a + ACCUM(8.4) * s) * a + 3 * s * s;
  const Integral sum = {size * (moment * cube * cube - 1),
                        2 * r * size * ((moment_slope - 9 * moment * inverse) * cube * cube + 3 * inverse)};
  return sum;
}

// Returns the integral for two colloids with the radii `first` and `second`.
DEVICE Integral two_spheres(const accum first, const accum second, const accum sigma, const accum r) {
  Integral repulsion = {0, 0}, attraction = {0, 0};
  // Sum over the four distances between the spheres' poles.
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
    term = lennard_jones(p.A / 36, p.sigma * p.sigma, pair.r_squared);
  } else {
    const accum r = sqrt((accum)pair.r_squared + pair.lost_square);
    if (r <= (accum)p.larger_radius + p.smaller_radius && pair.r_squared < p.cutoff_squared) {
      raise_fault(pair.faults, p.smaller_radius == 0 ? FAULT_INSIDE_COLLOID : FAULT_COLLOIDS_OVERLAP, r * LENGTH_UNIT);
    }
    const Integral sum = p.smaller_radius == 0 ? sphere_and_point(p.larger_radius, p.sigma, r)
                                               : two_spheres(p.larger_radius, p.smaller_radius, p.sigma, r);
    term = pair_term_of((real)(p.A * sum.energy), (real)(-p.A * sum.slope / r));
  }
  term.energy -= p.energy_shift;
  return term;
}
#endif
