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
// header of its own. Defining LONG_FORMULA has the loop pick the pairs within the cutoff first, and not unroll.
// HAS_SIDE_FORCE, defined as 1, says that the force is not central, and HAS_FULL_ENERGY that special-bond weights leave
// the energy alone.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/core/real3.h"
#include "kernels/forces/pair/records.h"

#define PAIR_PARAMETERS(name) SHARED_STRUCT(PairParameters)
#define COULOMB_PARAMETERS(name) SHARED_STRUCT(CoulombParameters)
#define IN_LENGTH(power) real
#define FORMULA_CUTOFF real cutoff_squared

// A Partner is one atom of a pair. What the potential's traits do not ask for is 0; see lib/forces/pair/pair_traits.h.
typedef struct {
  real4 extra;
  real3 velocity;
  int id;
  real charge;
} Partner;

typedef struct {
  real r_squared;
  // This is what rounding took from r_squared; see root().
  real lost_square;
  // These are the values of F'(rho) that an embedding pass has left on the two atoms.
  real center_fp, neighbor_fp;
  GLOBAL const real4* tables;
  FaultSource faults;
  // This points from the neighbor to the center.
  real3 separation;
  // This is the special-bond weight. The loop applies it to energy and force, but not to the auxiliary output.
  real weight;
  Partner center, neighbor;
  PairNoise noise;
} Pair;

typedef struct {
  real energy;
  // This is -dE/dr / r, which is positive where the atoms repel.
  real force_over_r;
  // These are more force on the center, and what is summed for it beside the force. Both count if the traits name an
  // auxiliary output, and the first also under HAS_SIDE_FORCE.
  real3 side_force, aux_output;
} PairTerm;

// Returns the term of a central force, which has no auxiliary output.
DEVICE PairTerm pair_term_of(MEMBER_VALUE(real) energy, MEMBER_VALUE(real) force_over_r) {
  const PairTerm term = {energy, force_over_r, {0, 0, 0}, {0, 0, 0}};
  return term;
}

// Returns 1 / r^2. Beside a term of plain charges it shares that term's root, and is then a little less exact.
DEVICE real inverse_of_square(const real r_squared) {
#if HAS_COULOMB && !READS_EXTRAS
  return reciprocal_root(r_squared) * reciprocal_root(r_squared);
#else
  return reciprocal(r_squared);
#endif
}

// This holds an atom's embedding energy F(rho) and fp = F'(rho); see pair_embedding.cl.
typedef struct {
  real energy, fp;
  bool out_of_range;
} EmbeddingTerm;
