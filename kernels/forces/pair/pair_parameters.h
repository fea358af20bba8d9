// The parameters of a pair of types. The formulas come before this file.
//
// Those that are the same for all pairs come with the launch. The table holds only the words whose bit is set in
// VARYING_WORDS, so that most potentials need a single load. It is a power of two wide: VARYING_COUNT words.
#pragma once

#include "kernels/forces/pair/pair_formula.h"

typedef struct {
  PairParameters main;
#if HAS_COULOMB
  CoulombParameters coulomb;
#endif
} PairParams;

#ifdef _DOUBLE_DOUBLE
typedef uint64 Word;
#else
typedef uint Word;
#endif

typedef struct __attribute__((aligned(VARYING_COUNT * sizeof(Word) < 16 ? VARYING_COUNT * sizeof(Word) : 16))) {
  Word words[VARYING_COUNT];
} VaryingWords;

// Returns one pair's parameters: `uniform`, with the varying words taken from `row`.
DEVICE PairParams params_of(const PairParams uniform, GLOBAL const VaryingWords* row) {
  if (VARYING_WORDS == 0) return uniform;
  union {
    PairParams params;
    Word words[sizeof(PairParams) / sizeof(Word)];
  } result = {uniform};
  const VaryingWords varying = *row;
  int taken = 0;
#pragma unroll
  for (int k = 0; k < (int)(sizeof(PairParams) / sizeof(Word)); ++k) {
    if (VARYING_WORDS >> k & 1) result.words[k] = varying.words[taken++];
  }
  return result.params;
}
