// What the host and the kernels share about the bins of a velocity profile.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// A bin has these sums: the three components of m v, then m, the number of atoms and m v^2.
enum { PROFILE_MASS = 3, PROFILE_SQUARES, PROFILE_ATOMS, PROFILE_COLUMNS };

END_SHARED
