// Sums that many threads add to. They are fixed point, so the order of the additions does not change their bits.
//
// A sum has one 64-bit limb. Doubles have a second for their low bits. With HIGH_LIMB, floats have a second for terms
// too large for the first. Each column of each limb is an array over the atoms.
#pragma once

#include "kernels/precision.h"

#ifndef HIGH_LIMB
#define HIGH_LIMB 0
#endif
#define LOW_LIMB (sizeof(real) > sizeof(float))
#define LIMBS (1 + (LOW_LIMB || HIGH_LIMB))
#define LOW_LIMB_STEPS 0x1p44f
#define HIGH_LIMB_STEP 0x1p48f
// It leaves room for 128 terms, or with a high limb for 8192.
#define LARGEST_TERM (HIGH_LIMB ? 0x1p50f : 0x1p56f)

// False if the value is too large, or not a number.
DEVICE bool scatter(GLOBAL int64* sums, const ScatterFormat format, const int column, const int atom,
                    const real value) {
  real steps = value * format.steps_per_unit;
  GLOBAL int64* target = sums + (int64)column * LIMBS * format.atoms + atom;
  if (!(fabs(steps) < LARGEST_TERM)) {
    const real high = rint(steps * (1 / HIGH_LIMB_STEP));
    if (!HIGH_LIMB || !(fabs(high) < LARGEST_TERM)) return false;
    atomic_add_wide(target + format.atoms, (int64)high);
    steps -= high * HIGH_LIMB_STEP;
  }
  const real whole = rint(steps);
  atomic_add_wide(target, (int64)whole);
  if (LOW_LIMB) atomic_add_wide(target + format.atoms, (int64)rint((steps - whole) * LOW_LIMB_STEPS));
  return true;
}

DEVICE accum gather(GLOBAL const int64* sums, const ScatterFormat format, const int column, const int atom) {
  GLOBAL const int64* source = sums + (int64)column * LIMBS * format.atoms + atom;
  const accum second = LIMBS > 1 ? (accum)source[format.atoms] * (LOW_LIMB ? 1 / LOW_LIMB_STEPS : HIGH_LIMB_STEP) : 0;
  return ((accum)source[0] + second) * format.unit_per_step;
}

// Readies an atom's sums for the next step. Call it late: a store that meets a load still in flight is very slow.
DEVICE void clear_sums(GLOBAL int64* sums, const ScatterFormat format, const int columns, const int atom) {
  for (int k = 0; k < columns * (int)LIMBS; ++k) sums[(int64)k * format.atoms + atom] = 0;
}
