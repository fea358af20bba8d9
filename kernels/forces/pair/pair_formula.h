// What a pair potential's device code is given, and what it gives back. The potential defines
//   PAIR_PARAMETERS(Name) { FORMULA_CUTOFF; ... };   the numbers of one ordered pair of types
//   PairTerm pair_term(const PairParameters p, const Pair pair)
// A Coulomb term, which the loop adds to any of those, defines
//   COULOMB_PARAMETERS(Name) { FORMULA_CUTOFF; ... };
//   PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight)
// for unit charges, or if it defines OF_MULTIPOLES for the atoms' own, with the special-bond weight applied.
//
// All lengths are in length units: a parameter with length to some power in its unit is declared IN_LENGTH(power), and
// the host scales it. The host includes the same file after lib/forces/pair/formula.h, and skips what is under DEVICE.
// A potential whose numbers take more work declares a shared struct with a member cutoff_squared, and fills it in a
// header of its own. Defining LONG_FORMULA keeps the loop from unrolling around it.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/core/real3.h"
#include "kernels/forces/pair/records.h"

#define PAIR_PARAMETERS(name) SHARED_STRUCT(PairParameters)
#define COULOMB_PARAMETERS(name) SHARED_STRUCT(CoulombParameters)
#define IN_LENGTH(power) real
#define FORMULA_CUTOFF real cutoff_squared

// What the potential's traits do not ask for is 0; see lib/forces/pair/pair_traits.h.
typedef struct {
  real4 extra;
  real3 velocity;
  int id;
  real charge;
} Partner;

typedef struct {
  real r_squared;
  // What rounding took from it; see root().
  real lost_square;
  // Of potentials with a field pass: the value it left on each atom.
  real center_fp, neighbor_fp;
  GLOBAL const real4* tables;
  FaultSource faults;
  // From the neighbor to the center.
  real3 separation;
  // Of special bonds. The loop applies it to energy and force, but not to the by-product.
  real weight;
  Partner center, neighbor;
  PairNoise noise;
} Pair;

typedef struct {
  real energy;
  // -dE/dr / r: positive where the atoms repel.
  real force_over_r;
  // These count if the traits name a by-product: more force on the center, and what is summed for it beside the force.
  real3 side_force, aux_output;
} PairTerm;

DEVICE PairTerm pair_term_of(MEMBER_VALUE(real) energy, MEMBER_VALUE(real) force_over_r) {
  const PairTerm term = {energy, force_over_r, {0, 0, 0}, {0, 0, 0}};
  return term;
}

// Beside a term of plain charges, whose root it shares, this is a little less exact.
DEVICE real inverse_of_square(const real r_squared) {
#if HAS_COULOMB && !READS_EXTRAS
  return reciprocal_root(r_squared) * reciprocal_root(r_squared);
#else
  return reciprocal(r_squared);
#endif
}

// See pair_embedding.cl.
typedef struct {
  real energy, fp;
  bool out_of_range;
} EmbeddingTerm;
