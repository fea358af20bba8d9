// The forward discrete Fourier transform of a short line, as a plain sum.
//
// Modes k and n - k have the same cosines and opposite sines, and so have points j and n - j. A thread therefore finds
// two modes, and takes the points in pairs.
#pragma once

#include "kernels/forces/kspace/kvectors.h"

// Holds mode k, and then mode n - k.
typedef struct {
  Complex sides[2];
} ModePair;

// Returns how many pairs of modes a line of n points has.
DEVICE int pair_count(const int n) { return n / 2 + 1; }

// Returns the index of one side of pair k. It is -1 if there is no such pair, or for the second side of a mode that is
// its own opposite.
DEVICE int index_in_pair(const int k, const int side, const int n) {
  if (side == 0) return 2 * k <= n ? k : -1;
  return k > 0 && 2 * k < n ? n - k : -1;
}

// Stores a pair in a line of n points that lie `stride` apart.
#define STORE_PAIR(pair, line, stride, n, k)                       \
  _Pragma("unroll") for (int side = 0; side < 2; ++side) {         \
    const int index = index_in_pair(k, side, n);                   \
    if (index >= 0) (line)[index * (stride)] = (pair).sides[side]; \
  }

// Defines a function that returns pair k of a line whose n points lie `stride` apart. roots[t] is exp(-2 pi i t / n).
// The index t = j k modulo n wraps by unsigned arithmetic. Both n and `stride` should be known to the compiler. OpenCL
// needs one such function for each address space.
#define DEFINE_DFT(name, Point, to_complex)                                                                       \
  DEVICE ModePair name(Point* line, const int stride, const int n, const int k, GLOBAL const Complex* roots) {    \
    Complex even = to_complex(line[0]), odd = {0, 0};                                                             \
    if (n % 2 == 0) {                                                                                             \
      const Complex middle = to_complex(line[n / 2 * stride]);                                                    \
      const real sign = k % 2 == 0 ? 1 : -1;                                                                      \
      even.re += sign * middle.re, even.im += sign * middle.im;                                                   \
    }                                                                                                             \
    uint turn = 0;                                                                                                \
    _Pragma("unroll") for (int j = 1; 2 * j < n; ++j) {                                                           \
      turn = min(turn + k, turn + k - n);                                                                         \
      const Complex a = to_complex(line[j * stride]), b = to_complex(line[(n - j) * stride]), root = roots[turn]; \
      even.re += (a.re + b.re) * root.re, even.im += (a.im + b.im) * root.re;                                     \
      odd.re += (a.re - b.re) * root.im, odd.im += (a.im - b.im) * root.im;                                       \
    }                                                                                                             \
    const ModePair pair = {{{even.re - odd.im, even.im + odd.re}, {even.re + odd.im, even.im - odd.re}}};         \
    return pair;                                                                                                  \
  }

DEVICE Complex complex_of_steps(const int64 steps) {
  const Complex value = {(real)steps, 0};
  return value;
}

DEFINE_DFT(dft_of_steps, GLOBAL const int64, complex_of_steps)
DEFINE_DFT(dft_of_global, GLOBAL const Complex, )
DEFINE_DFT(dft_of_local, LOCAL const Complex, )
