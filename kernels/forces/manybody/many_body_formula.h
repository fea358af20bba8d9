// What the device code of a many-body potential is given, and what it gives back. Its energy is a sum over each center
// i and its bonds j, where a bond is any neighbor within reach:
//   E = sum_i sum_j B(r_ij, zeta_ij),  zeta_ij = sum_{k != j} T(r_ij, r_ik, cos theta_jik)
// The potential defines T and B as
//   TripletParameters   a shared struct for the elements of center, j and k
//   TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine)
//   BondTerm bond_term(const TripletParameters p, const Length r, const real zeta), with the elements center, j, j
// If the energy is just the sum of a symmetric term over unordered triplets, it defines ADDITIVE_TRIPLETS in place of
// bond_term. If each center is embedded in a density of its bonds and of such a symmetric term,
//   E = sum_i U(sum_j rho(r_ij) + sum_{j < k} T(r_ij, r_ik, cos theta_jik)),  with U(0) = 0
// it defines EMBEDDED_TRIPLETS, and in place of bond_term
//   Dual bond_density(const TripletParameters p, const Length r, tables), with the elements center, j, j
//   Dual embedding_energy(const TripletParameters p, const accum density, tables), with the center's element first
// Its triplet_term takes `tables` too. That is the array of parameters as real4s, to which it may append tables.
// All lengths are in length units.
#pragma once

#include "kernels/core/precision.h"

typedef struct {
  real value;
  // These are the partial derivatives with respect to r_j, r_k and the cosine.
  real by_first, by_second, by_cosine;
} TripletTerm;

typedef struct {
  real energy;
  // These are the partial derivatives with respect to r and zeta.
  real by_length, by_zeta;
} BondTerm;
