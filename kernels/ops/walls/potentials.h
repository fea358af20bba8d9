// The energy of an atom at a distance r from a wall, for flat walls and for the surfaces of regions.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum { WALL_LJ93, WALL_LJ126, WALL_HARMONIC, WALL_LJ1043, WALL_MORSE, WALL_COLLOID, WALL_EES };

// Holds the coefficients of ops::WallPotential, in lib/ops/walls.h.
SHARED_STRUCT(WallCoefficients) {
  accum epsilon, sigma, alpha, cutoff, energy_shift;
  int style, padding;
};

END_SHARED

#ifdef DEVICE

// Holds an energy, and the force away from the wall.
typedef struct {
  accum energy, push;
} WallTerm;

DEVICE WallTerm wall_term(MEMBER_VALUE(accum) energy, MEMBER_VALUE(accum) push) {
  const WallTerm term = {energy, push};
  return term;
}

DEVICE accum cube_of(const accum x) { return x * x * x; }
DEVICE accum sixth_power_of(const accum x) { return cube_of(x * x); }

// lj93:      E = epsilon [(2/15) (sigma / r)^9 - (sigma / r)^3]
// lj126:     E = 4 epsilon [(sigma / r)^12 - (sigma / r)^6]
// harmonic:  E = epsilon (r - cutoff)^2
DEVICE WallTerm power_law_wall(const WallCoefficients p, const accum r) {
  if (p.style == WALL_HARMONIC)
    return wall_term(p.epsilon * (p.cutoff - r) * (p.cutoff - r), 2 * p.epsilon * (p.cutoff - r));
  const bool is_93 = p.style == WALL_LJ93;
  const accum inverse = 1 / r, cube = cube_of(p.sigma * inverse), sixth = cube * cube, power = is_93 ? 3 : 6;
  const accum attraction = p.epsilon * (is_93 ? cube : 4 * sixth);
  const accum repulsion = attraction * sixth * (is_93 ? ACCUM(2.0) / 15 : 1);
  return wall_term(repulsion - attraction - p.energy_shift, ((power + 6) * repulsion - power * attraction) * inverse);
}

// E = epsilon [exp(-2 alpha (r - sigma)) - 2 exp(-alpha (r - sigma))]
DEVICE WallTerm morse_wall(const WallCoefficients p, const accum r) {
  const accum decay = exp(p.alpha * (p.sigma - r));
  return wall_term(p.epsilon * decay * (decay - 2) - p.energy_shift, 2 * p.epsilon * p.alpha * decay * (decay - 1));
}

// E = 2 pi epsilon [(2/5) (sigma / r)^10 - (sigma / r)^4 - sqrt(2) sigma^3 / (3 (r + 0.61 sigma / sqrt(2))^3)]
DEVICE WallTerm steele_wall(const WallCoefficients p, const accum r) {
  const accum root_two = ACCUM(1.4142135623730951), strength = ACCUM(6.283185307179586) * p.epsilon;
  const accum square = p.sigma * p.sigma / (r * r), fourth = square * square, tenth = fourth * fourth * square;
  const accum depth = r + ACCUM(0.61) / root_two * p.sigma, bulk = root_two / 3 * cube_of(p.sigma / depth);
  return wall_term(strength * (ACCUM(0.4) * tenth - fourth - bulk) - p.energy_shift,
                   strength * (4 * (tenth - fourth) / r - 3 * bulk / depth));
}

// For a sphere of radius R, whose surface is D = r - R from the wall,
//   E = epsilon (sigma^6 / 7560) [(6 R - D) / D^7 + (D + 8 R) / (D + 2 R)^7] - A
//   A = (epsilon / 6) [2 R (D + R) / (D (D + 2 R)) + ln(D / (D + 2 R))]
// These two return the first term of E, and A.
DEVICE accum colloid_wall_repulsion(const WallCoefficients p, const accum radius, const accum r) {
  const accum near = r - radius, far = r + radius;
  return p.epsilon / 7560 *
         (sixth_power_of(p.sigma / near) * (7 * radius - r) / near +
          sixth_power_of(p.sigma / far) * (7 * radius + r) / far);
}
DEVICE accum colloid_wall_attraction(const WallCoefficients p, const accum radius, const accum r) {
  const accum near = r - radius, far = r + radius;
  return p.epsilon / 6 * (2 * radius / near * r / far + log(near / far));
}

// Returns (2/315) w (21 + 63 s + 27 s^2 + s^3) / q^8 - 1 / (3 q^2), with s = (R / r)^2, q = 1 - s and w = (sigma /
// r)^6. The forces on a sphere and on an ellipsoid are both multiples of this.
DEVICE accum colloid_wall_slope(const WallCoefficients p, const accum radius, const accum r) {
  const accum s = radius / r * radius / r, inverse_q = r / (r - radius) * r / (r + radius);
  return (ACCUM(2.0) / 315 * sixth_power_of(p.sigma / r * inverse_q) * (21 + s * (63 + s * (27 + s))) -
          ACCUM(1.0) / 3) *
         inverse_q * inverse_q;
}

DEVICE accum colloid_wall_push(const WallCoefficients p, const accum radius, const accum r) {
  return 2 * p.epsilon / r * cube_of(radius / r) * colloid_wall_slope(p, radius, r);
}

// Raises a fault for this atom. `distance` is in the host's length units.
DEVICE void raise_wall_fault(const Atom* atom, const int kind, const accum distance) {
  raise_fault(fault_source(atom->status, atom->slot, thread_index(), -1), kind, (float)distance);
}

#endif
