// What the host and the kernels share about the restraints of fix restrain.
#pragma once

#include "kernels/ops/records.h"

BEGIN_SHARED

enum { RESTRAIN_BOND, RESTRAIN_LOWER_BOUND, RESTRAIN_ANGLE, RESTRAIN_DIHEDRAL, RESTRAINT_KINDS };

// Describes one restraint; see restraints.cl. Missing atoms are -1.
SHARED_STRUCT(Restraint) {
  // Each of these two goes from its first value to its second over the run. The target is a distance, or in radians.
  accum stiffness[2], target[2];
  int atom[4];
  int kind, multiplicity;
};

// Names one atom of one restraint. One atom of each restraint on a rank `counts` its energy.
SHARED_STRUCT(RestraintEnd) { int restraint, member, counts; };

// These are the parameters of the kernel apply_restraints.
SHARED_STRUCT(RestraintLaunch) {
  MEMBER(RunProgress) run;
  int atoms, slot;
};

END_SHARED
