// What the device code of a many-body potential is given, and what it gives back. Its energy is a sum over each
// center's bonds j, of a function of the bond's length and of zeta, the sum of a triplet term over the center's other
// bonds k. The potential defines
//   TripletParameters   a shared struct for the elements of center, j and k
//   TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine)
//   BondTerm bond_term(const TripletParameters p, const Length r, const real zeta), with the elements center, j, j
// If the energy is just the sum of a symmetric term over unordered triplets, it defines ADDITIVE_TRIPLETS in place of
// bond_term. All lengths are in length units.
#pragma once

#include "kernels/core/precision.h"

typedef struct {
  real value;
  // Partial derivatives.
  real by_first, by_second, by_cosine;
} TripletTerm;

typedef struct {
  real energy;
  real by_length, by_zeta;
} BondTerm;
