// The functions that the code of a Value calls; see lib/ops/values/value.h.
#pragma once

#include "kernels/ops/atom.h"

// A product that is fused into the next sum is rounded otherwise than on the CPU, and a comparison could show that.
DEVICE accum rounded_product(const accum a, const accum b) {
#if INLINE_PTX && !defined(_SINGLE_SINGLE)
  accum result;
  asm("mul.rn.f64 %0, %1, %2;" : "=d"(result) : "d"(a), "d"(b));
  return result;
#elif CUDA_LANGUAGE
  return multiply_unfused(a, b);
#else
#pragma OPENCL FP_CONTRACT OFF
  return a * b;
#endif
}

// A device's pow may miss an integer result by a bit, which floor would make a whole unit.
DEVICE accum raised_to(const accum base, const accum exponent) {
  if (!(fabs(exponent) < 64) || exponent != floor(exponent)) return pow(base, exponent);
  accum result = 1, square = base;
  for (int bits = (int)fabs(exponent); bits != 0; bits >>= 1, square *= square) {
    if (bits & 1) result *= square;
  }
  return exponent < 0 ? 1 / result : result;
}

DEVICE accum half_up(const accum x) { return x - floor(x) < ACCUM(0.5) ? floor(x) : ceil(x); }

// Takes the last region's test off the atom's stack.
DEVICE accum take_region_test(Atom* atom) {
  const uint inside = atom->inside & 1;
  atom->inside >>= 1;
  return inside;
}

// Returns `value`, and raises the fault with the message of this index if `fails` is not 0.
DEVICE accum unless_failed(const Atom* atom, const accum value, const accum fails, const accum message,
                           const accum steps_ahead, const accum names_atom) {
  if (fails != 0) {
    raise_fault_ahead(fault_source(atom->status, atom->slot, names_atom != 0 ? thread_index() : -1, -1),
                      (int)steps_ahead, FAULT_IN_FORMULA, (float)message);
  }
  return value;
}
