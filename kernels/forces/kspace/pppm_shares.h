// How a charge is shared out over its stencil, in the fixed-point steps of the mesh.
//
// Weights in floats would not add up to 1, and so leave neutral molecules charged. Most cards are slow with doubles, so
// beside floats the weights become whole numbers, whose sum is made exact.
#pragma once

#include "kernels/forces/kspace/pppm_stencil.h"

#ifdef _DOUBLE_DOUBLE

typedef double Weight;
typedef double Share;

DEVICE void take_weights(const Stencil s, Weight* weights) { FOR_EACH_POINT(k) weights[k] = s.weight[k]; }
DEVICE Share share_of(const real steps) { return steps; }
DEVICE bool is_nothing(const Share share) { return share == 0; }
DEVICE Share weighted(const Share share, const Weight weight) { return share * weight; }
DEVICE int64 weighted_steps(const Share share, const Weight weight) { return (int64)rint(share * weight); }

#else

// A weight counts 2^-WEIGHT_BITS, and a share has as many bits after its leading one.
#define WEIGHT_BITS 30
typedef int Weight;
typedef struct {
  int digits, exponent;
} Share;

DEVICE void take_weights(const Stencil s, Weight* weights) {
  int rest = 1 << WEIGHT_BITS;
  FOR_EACH_POINT(k) {
    if (k != ORDER / 2) rest -= weights[k] = (int)(s.weight[k] * (1 << WEIGHT_BITS));
  }
  weights[ORDER / 2] = rest;
}

// Takes a float apart. The mesh's steps are chosen so that no exponent exceeds twice WEIGHT_BITS.
DEVICE Share share_of(const real steps) {
  const int bits = as_int(steps), size = ((bits & 0x7fffff) | 0x800000) << (WEIGHT_BITS - 23);
  const Share share = {steps == 0 ? 0 : bits < 0 ? -size : size, max((bits >> 23 & 0xff) - 127, 0)};
  return share;
}

DEVICE bool is_nothing(const Share share) { return share.digits == 0; }

DEVICE Share weighted(Share share, const Weight weight) {
  share.digits = (int)(((int64)share.digits * weight + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS);
  return share;
}

DEVICE int64 weighted_steps(const Share share, const Weight weight) {
  return (int64)share.digits * weight >> (2 * WEIGHT_BITS - share.exponent);
}

#endif
