// Complex numbers, and the places of the entries in an expansion; see records.cl.
#pragma once

#include "kernels/core/constant_array.h"
#include "potentials/snap/workspace.cl"

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real re, im;
} Complex;

DEVICE Complex make_complex(MEMBER_VALUE(real) re, MEMBER_VALUE(real) im) {
  const Complex result = {re, im};
  return result;
}

DEVICE Complex conjugate(const Complex a) { return make_complex(a.re, -a.im); }
DEVICE Complex complex_scaled(const real factor, const Complex a) { return make_complex(factor * a.re, factor * a.im); }
DEVICE Complex complex_product(const Complex a, const Complex b) {
  return make_complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}
// Returns base + factor * a.
DEVICE Complex complex_plus(const Complex base, const real factor, const Complex a) {
  return make_complex(base.re + factor * a.re, base.im + factor * a.im);
}

// So many values of j have the parity of twojmax.
#define DEGREES (TWOJMAX / 2 + 1)
// Gives the number of stored entries below j, which is the sum of (i + 1) (i / 2 + 1) over i < j.
#define ENTRIES_BELOW(j) (((j) * ((j) + 1) * (2 * (j) + 1) / 6 + ((j) + 1) / 2 * (((j) + 1) / 2)) / 2)
#define ENTRIES ENTRIES_BELOW(TWOJMAX + 1)

DEVICE int entry_of(const int j, const int row, const int column) { return ENTRIES_BELOW(j) + row * (j + 1) + column; }

#ifdef NORMS
// These are the factors of the entries that wigner.cl leaves out.
CONSTANT_ARRAY real norms[] = {NORMS};
#endif
