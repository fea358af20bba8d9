// The bond order of a pair i, j has two like sides. That of i depends on its other bonds i, k, which are its arms.
#pragma once

#include "potentials/airebo/network.cl"

// LAMMPS leaves out a bond with no more weight than this, and a dihedral term with no larger T.
#define NEGLIGIBLE REAL(1e-9)

typedef struct {
  int atom, element, count;
  // This unit vector points to the pair's other atom.
  real3 axis;
  // This is N_ij, which leaves the other atom out.
  real coordination;
  // This is the share of g that is that of an open carbon, as a function of N_ij.
  Dual blend;
  // This is rho_j - r_ij of lambda.
  real rho_less_length;
  // This is the side's sum in N^conj, before it is squared.
  real conjugation;
  // These are the partial derivatives of zeta with respect to N_ij^C and N_ij^H.
  real by_carbons, by_hydrogens;
  // These are those of the bond order, with respect to zeta and, through pi^rc and pi^dh, to N_ij.
  real by_zeta, by_coordination;
} Side;

// Holds the gradient of an energy with respect to one arm of a side, and to the vector along its axis.
typedef struct {
  real3 on_arm, on_axis;
} Pull;

// Holds the lengths that turn angles into gradients.
typedef struct {
  real inverse_arm, inverse_axis;
} Levers;

// Returns the gradient of an energy with these partial derivatives.
DEVICE Pull pull_of(const Side side, const Bond arm, const Levers levers, const real by_arm, const real by_axis,
                    const real by_cosine) {
  const real cosine = real3_dot(side.axis, arm.direction);
  const real at_arm = by_cosine * levers.inverse_arm, at_axis = by_cosine * levers.inverse_axis;
  Pull pull;
  pull.on_arm = real3_plus(real3_times(by_arm - at_arm * cosine, arm.direction), at_arm, side.axis);
  pull.on_axis = real3_plus(real3_times(by_axis - at_axis * cosine, side.axis), at_axis, arm.direction);
  return pull;
}
