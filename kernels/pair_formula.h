// What a pair potential's device code is given, and what it gives back. The potential defines
//   PairParameters   a shared struct for one ordered pair of types, with a member cutoff_squared
//   PairTerm pair_term(const PairParameters p, const Pair pair)
// A Coulomb term, which the loop adds to any of those, defines
//   CoulombParameters   the same kind of struct
//   PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight)
// for unit charges, with the special-bond weight applied.
// All lengths are in length units. The host includes the same file for the struct, and skips what is under DEVICE.
#pragma once

#include "kernels/precision.h"

typedef struct {
  real r_squared;
  // What rounding took from it; see root().
  real lost_square;
  // Of potentials with a field pass: the value it left on each atom.
  real center_field, neighbor_field;
  GLOBAL const real4* tables;
  GLOBAL int* faults;
} Pair;

typedef struct {
  real energy;
  // -dE/dr / r: positive where the atoms repel.
  real force_over_r;
} PairTerm;

DEVICE PairTerm pair_term_of(MEMBER_VALUE(real) energy, MEMBER_VALUE(real) force_over_r) {
  const PairTerm term = {energy, force_over_r};
  return term;
}

// Beside a Coulomb term, whose root it shares, this is a little less exact.
DEVICE real inverse_of_square(const real r_squared) {
#if HAS_COULOMB
  return reciprocal_root(r_squared) * reciprocal_root(r_squared);
#else
  return reciprocal(r_squared);
#endif
}

// See pair_field.cl.
typedef struct {
  real energy, field;
  bool out_of_range;
} FieldTerm;
