// Functions of a pair's distance that several terms share: the taper, and the ladders of Ewald's sum.
#pragma once

#include "potentials/amoeba/rows.cl"

#define TWO_OVER_ROOT_PI REAL(1.12837916709551257390)

typedef struct {
  real r, inverse;
} Span;

DEVICE Span span_of(const real3 arm) {
  const real square = real3_dot(arm, arm), rough = reciprocal_root(square), r = root(square, 0, rough).value;
  const Span span = {r, fma(fma(-r, rough, (real)1), rough, rough)};
  return span;
}

// Returns 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 to 1 between the start and the cutoff. LAMMPS makes the
// start negative if the key file gives it as a fraction.
DEVICE Dual taper_at(const real r, const AmoebaTaper taper) {
  if (r <= fabs(taper.start)) return make_dual(1, 0);
  const real left = (taper.cutoff - r) * taper.inverse_width, t = 1 - left;
  return make_dual(left * left * left * (1 + t * (3 + 6 * t)), -30 * t * t * left * left * taper.inverse_width);
}

// Returns the ladder of 1 / r.
DEVICE Ladder bare_ladder(const Span span) {
  Ladder b;
  b.at[0] = span.inverse;
  UNROLLED for (int n = 1; n < RUNGS; ++n) b.at[n] = (2 * n - 1) * span.inverse * span.inverse * b.at[n - 1];
  return b;
}

// Returns the ladder of erf(alpha r) / r, which is what the mesh adds. Rung n is (2 alpha / sqrt pi) (2 alpha^2)^n F_n,
// with Boys's function of (alpha r)^2. For bonded atoms the way up would cancel, so it goes down from a series.
DEVICE Ladder mesh_ladder(const Span span, const real alpha) {
  const real x = alpha * span.r, gauss = exp(-x * x);
  real scales[RUNGS];
  scales[0] = TWO_OVER_ROOT_PI * alpha * gauss;
  UNROLLED for (int n = 1; n < RUNGS; ++n) scales[n] = 2 * alpha * alpha * scales[n - 1];
  Ladder b;
  if (x < 1) {
    real boys = 0;
    UNROLLED for (int n = sizeof(real) == 4 ? 13 : 21; n >= 0; --n) {
      boys = (2 * x * x * boys + 1) * ((real)1 / (2 * n + 1));
      if (n < RUNGS) b.at[n] = scales[n] * boys;
    }
  } else {
    b.at[0] = erf(x) * span.inverse;
    UNROLLED for (int n = 1; n < RUNGS; ++n) {
      b.at[n] = ((2 * n - 1) * b.at[n - 1] - scales[n - 1]) * span.inverse * span.inverse;
    }
  }
  return b;
}

// Returns the real-space part of an interaction: all of it that is wanted, less what the mesh adds.
DEVICE Ladder beside_mesh(const real scale, const Ladder whole, const Ladder of_mesh) {
  Ladder b;
  UNROLLED for (int n = 0; n < RUNGS; ++n) b.at[n] = scale * whole.at[n] - of_mesh.at[n];
  return b;
}

// The mesh gives a dipole a field of minus this times itself.
DEVICE real self_field(const real alpha) { return 2 * TWO_OVER_ROOT_PI / 3 * alpha * alpha * alpha; }
