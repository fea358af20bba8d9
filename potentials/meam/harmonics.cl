// The real solid harmonics Q_lm of the orders 1 to 3, which give the partial densities their angular parts. For unit
// vectors u and v with the cosine c, the sum over m of n_lm Q_lm(u) Q_lm(v) is
//   c,  c^2 - 1/3,  and  c^3 - 3/5 c
// for l = 1, 2 and 3. The papers use Cartesian tensors and take their traces away. That needs 23 sums in place of these
// 15, and loses digits in a crystal, where tensor and trace cancel.
#pragma once

#include "kernels/core/real3.h"

enum { HARMONIC_COUNT = 15 };

// Returns l - 1 for the harmonic number m.
DEVICE int order_of(const int m) { return m < 3 ? 0 : m < 8 ? 1 : 2; }

// Returns n_lm.
DEVICE real norm_of(const int m) {
  const real norms[HARMONIC_COUNT] = {
      1,          1,          1, 2,         2,          2,          REAL(0.5), 1 / REAL(6.0),
      REAL(0.25), REAL(0.25), 6, REAL(1.5), REAL(0.15), REAL(0.15), REAL(0.1)};
  return norms[m];
}

// Adds weights[l - 1] Q_lm(u) to each of the sums.
DEVICE void add_harmonics(real* sums, const real* weights, const real3 u) {
  const real x = u.x, y = u.y, z = u.z, xx = x * x, yy = y * y, zz = z * z;
  const real harmonics[HARMONIC_COUNT] = {x,
                                          y,
                                          z,
                                          x * y,
                                          x * z,
                                          y * z,
                                          xx - yy,
                                          2 * zz - xx - yy,
                                          y * (3 * xx - yy),
                                          x * (xx - 3 * yy),
                                          x * y * z,
                                          z * (xx - yy),
                                          y * (4 * zz - xx - yy),
                                          x * (4 * zz - xx - yy),
                                          z * (2 * zz - 3 * (xx + yy))};
#pragma unroll
  for (int m = 0; m < HARMONIC_COUNT; ++m) sums[m] += weights[order_of(m)] * harmonics[m];
}

// Returns the gradient at u of the sum of c[m] Q_m over the harmonics of one order, which counts from 0.
DEVICE real3 gradient_of_harmonics(const real* c, const int order, const real3 u) {
  const real x = u.x, y = u.y, z = u.z, xx = x * x, yy = y * y, zz = z * z, xy = x * y, xz = x * z, yz = y * z;
  if (order == 0) return make_real3(c[0], c[1], c[2]);
  if (order == 1) {
    return make_real3(c[3] * y + c[4] * z + 2 * (c[6] - c[7]) * x, c[3] * x + c[5] * z - 2 * (c[6] + c[7]) * y,
                      c[4] * x + c[5] * y + 4 * c[7] * z);
  }
  // The cubic has these coefficients of x^2 y, x y^2, x^2 z and y^2 z.
  const real xxy = 3 * c[8] - c[12], xyy = -3 * c[9] - c[13], xxz = c[11] - 3 * c[14], yyz = -c[11] - 3 * c[14];
  return make_real3(3 * (c[9] - c[13]) * xx + xyy * yy + 4 * c[13] * zz + 2 * (xxy * xy + xxz * xz) + c[10] * yz,
                    xxy * xx - 3 * (c[8] + c[12]) * yy + 4 * c[12] * zz + 2 * (xyy * xy + yyz * yz) + c[10] * xz,
                    xxz * xx + yyz * yy + 6 * c[14] * zz + 8 * (c[13] * xz + c[12] * yz) + c[10] * xy);
}
