// The splines of the bond order: quintic ones in the cosine of a bond angle, and cubic ones in coordination numbers.
#pragma once

#include "potentials/airebo/network.cl"

// Returns one piece of g and its slope with respect to the cosine.
DEVICE Dual angular_piece(GLOBAL const AngularPiece* piece, const real cosine) {
  const real x = cosine - piece->center;
  Dual g = make_dual(piece->coefficients[G_COEFFICIENTS - 1], 0);
#pragma unroll
  for (int k = G_COEFFICIENTS - 2; k >= 0; --k)
    g = make_dual(g.value * x + piece->coefficients[k], g.slope * x + g.value);
  return g;
}

// Holds a function of three numbers, and its partial derivatives.
typedef struct {
  real value, by_x, by_y, by_z;
} SplineValue;

// Holds Hermite's two cubics that belong to a knot: the factor of its value, and that of its slope.
typedef struct {
  Dual of_value, of_slope;
} Hermite;

// Returns the cubics of the knot below or above a point that lies the fraction t of the way between them.
DEVICE Hermite hermite(const real t, const bool is_above) {
  const real away = is_above ? 1 - t : t, left = is_above ? t : 1 - t, sense = is_above ? -1 : 1;
  Hermite cubics;
  cubics.of_value = make_dual(left * left * (1 + 2 * away), -6 * sense * away * left);
  cubics.of_slope = make_dual(sense * away * left * left, left * (1 - 3 * away));
  return cubics;
}

DEVICE real within_knots(const real x, const int knots) { return fmin(fmax(x, REAL(0.0)), (real)(knots - 1)); }

// Returns the tricubic spline whose mixed derivatives are 0 at its knots. A point beyond them counts as on their edge.
// Most coordination numbers are whole, and along such an axis only one knot matters.
DEVICE SplineValue spline_at(const Network net, const int spline, real x, real y, real z) {
  x = within_knots(x, COORDINATION_KNOTS), y = within_knots(y, COORDINATION_KNOTS);
  z = within_knots(z, CONJUGATION_KNOTS);
  const int row = COORDINATION_KNOTS, layer = row * row;
  GLOBAL const real4* cell = net.knots + (spline * CONJUGATION_KNOTS + (int)z) * layer + (int)y * row + (int)x;
  x -= (int)x, y -= (int)y, z -= (int)z;
  const int open_axes = (x > 0 ? 1 : 0) | (y > 0 ? 2 : 0) | (z > 0 ? 4 : 0);
  SplineValue sum = {0, 0, 0, 0};
  if (open_axes == 0) {
    const real4 knot = *cell;
    sum.value = knot.x, sum.by_x = knot.y, sum.by_y = knot.z, sum.by_z = knot.w;
    return sum;
  }
#pragma unroll 1
  for (int corner = open_axes; corner >= 0; corner = corner > 0 ? (corner - 1) & open_axes : -1) {
    const real4 knot = cell[(corner & 1) + (corner >> 1 & 1) * row + (corner >> 2) * layer];
    const Hermite a = hermite(x, corner & 1), b = hermite(y, corner & 2), c = hermite(z, corner & 4);
    const real along_x = knot.x * a.of_value.value + knot.y * a.of_slope.value;
    const real along_xy = along_x * b.of_value.value + knot.z * a.of_value.value * b.of_slope.value;
    const real across = knot.z * b.of_slope.value * c.of_value.value + knot.w * b.of_value.value * c.of_slope.value;
    const real in_z = knot.w * a.of_value.value;
    sum.value += along_xy * c.of_value.value + in_z * b.of_value.value * c.of_slope.value;
    sum.by_x += (knot.x * a.of_value.slope + knot.y * a.of_slope.slope) * b.of_value.value * c.of_value.value +
                across * a.of_value.slope;
    sum.by_y += (along_x * b.of_value.slope + knot.z * a.of_value.value * b.of_slope.slope) * c.of_value.value +
                in_z * b.of_value.slope * c.of_slope.value;
    sum.by_z += along_xy * c.of_value.slope + in_z * b.of_value.value * c.of_slope.slope;
  }
  return sum;
}
