#pragma once

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// A temperature whose renew_bias does any work notes the step here. A thermostat calls that without an invocation
/// that LAMMPS sees, and later samples of the step must use the thermostat's bias.
struct RenewedBias {
  bigint step_of_bias = -1;
};

}  // namespace mdaccel::lammps
