// Wigner's U-functions through Jacobi's polynomials. For p = (m' + m) / 2 and q = (m' - m) / 2,
//   U^j_m'm(a, b) = N a^p b^q P_n^(q, p)(x),  x = |a|^2 - |b|^2,  j = p + q + 2 n,
// where a negative power is that of conj(a), or of -conj(b). Each (p, q, n) thus has one real polynomial, which up to
// three stored entries share. Their factors N and signs are applied to the sums, once for all neighbors.
#pragma once

#include "potentials/snap/expansion.cl"

// Only a CPU device leaves the loops over p, q and n as they are, since it would take longer to compile than to run.
#if UNROLLED
#define OVER_TRIPLES _Pragma("unroll")
#else
#define OVER_TRIPLES _Pragma("unroll 1")
#endif

// The polynomials are scaled so that P_n = (slope x + offset) P_(n - 1) - P_(n - 2), from P_0 = 1 and P_(-1) = 0.
CONSTANT_ARRAY real recurrence[] = {RECURRENCE};

// Holds two successive polynomials and their slopes.
typedef struct {
  Dual present, last;
} Jacobi;

// Returns P_n and the one before it, given those for n - 1. For n = 0 they are not read.
DEVICE Jacobi next_order(const Jacobi below, const int p, const int q, const int n, const real x) {
  const int index = 2 * ((p * (TWOJMAX + 1) + q) * DEGREES + n);
  const real slope = recurrence[index], factor = slope * x + recurrence[index + 1];
  const Dual from = below.present;
  Jacobi next = {{1, 0}, from};
  if (n == 1) next.present = make_dual(factor, slope);
  if (n > 1) {
    next.present = make_dual(factor * from.value - below.last.value,
                             factor * from.slope + (slope * from.value - below.last.slope));
  }
  return next;
}

DEVICE real argument_at(const real4 point) { return 1 - 2 * (point.z * point.z + point.w * point.w); }

// These return the entries with a^p b^q, with a^p conj(b)^q and with conj(a)^p b^q, or SNAP_NONE if it is not stored.
DEVICE int plain_entry(const int p, const int q, const int n) { return entry_of(p + q + 2 * n, n, n + q); }
DEVICE int entry_with_conjugate_b(const int p, const int q, const int n) {
  return q > 0 && p >= q ? entry_of(p + q + 2 * n, n + q, n) : SNAP_NONE;
}
DEVICE int entry_with_conjugate_a(const int p, const int q, const int n) {
  return p > 0 && q >= p ? entry_of(p + q + 2 * n, n + p, n + p + q) : SNAP_NONE;
}
