// These functions serve the `bias` keyword of fix ave/chunk and compute temp/chunk. A null compute stands for no bias.
#pragma once

#include "lammps/core/bind/sampling/sampler.h"

namespace mdaccel::lammps {

/// Returns whether tasks can take this temperature compute's bias off the velocities.
bool has_bias_on_device(const DataMaskSurvey& survey, const Compute* temperature);
/// Finds the bias, unless this step has done so, and returns each atom's velocity less that. The host waits if the
/// compute needs it for the bias.
Value3 thermal_velocity(LAMMPS* lmp, Sampler& sampler, Compute* temperature);

}  // namespace mdaccel::lammps
