// Sums that many threads add to. They are fixed point, so the order of the additions does not change their bits.
//
// A sum has one 64-bit limb for floats and two for doubles. Each column of each limb is an array over the atoms.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/forces/manybody/records.h"

#define LIMBS (sizeof(real) / sizeof(float))
#define LOW_LIMB_STEPS 0x1p44f

// Adds `value` to one of an atom's sums. Returns false, with nothing added, if it is too large or not a number. What is
// allowed leaves room for 128 such terms.
DEVICE bool scatter(GLOBAL int64* sums, const ScatterFormat format, const int column, const int atom,
                    const real value) {
  const real steps = value * format.steps_per_unit, whole = rint(steps);
  if (!(fabs(steps) < 0x1p56f)) return false;
  GLOBAL int64* target = sums + (int64)column * LIMBS * format.atoms + atom;
  atomic_add_wide(target, (int64)whole);
  if (LIMBS > 1) atomic_add_wide(target + format.atoms, (int64)rint((steps - whole) * LOW_LIMB_STEPS));
  return true;
}

// Returns one of an atom's sums as a floating-point number.
DEVICE accum gather(GLOBAL const int64* sums, const ScatterFormat format, const int column, const int atom) {
  GLOBAL const int64* source = sums + (int64)column * LIMBS * format.atoms + atom;
  const accum low = LIMBS > 1 ? (accum)source[format.atoms] * (1 / LOW_LIMB_STEPS) : 0;
  return ((accum)source[0] + low) * format.unit_per_step;
}

// Readies an atom's sums for the next step. Call it late: a store that meets a load still in flight is very slow.
DEVICE void clear_sums(GLOBAL int64* sums, const ScatterFormat format, const int columns, const int atom) {
  for (int k = 0; k < columns * (int)LIMBS; ++k) sums[(int64)k * format.atoms + atom] = 0;
}
