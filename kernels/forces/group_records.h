// What the host and the kernels share about the interaction between two groups of atoms.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These say which pairs count: all, those between molecules, or those within one.
enum { ANY_MOLECULES, BETWEEN_MOLECULES, WITHIN_MOLECULES };

// This names the two groups by their bits. They may overlap.
typedef struct {
  int first, second, molecules;
} GroupPair;

enum {
  // An interaction is its energy, then the force on the first group.
  INTERACTION_COUNT = 4,
  // A k-space sum takes the charges of the first group, of the second, and of the atoms that are in both.
  CHARGE_SETS = 3,
  // Each set has the sums of q, q z and q z^2.
  CHARGE_MOMENTS = 3 * CHARGE_SETS,
};

END_SHARED
