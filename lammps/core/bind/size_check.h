#pragma once

#include "geryon/device.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Stops with an error if the mean density shows that a device style's list cannot fit. It follows the pair style's
/// init and precedes the set-up, in which a far too long cutoff would have the host make ghosts for minutes. All ranks
/// must call it together.
void refuse_oversized_lists(LAMMPS* lmp, geryon::Device& device);

}  // namespace mdaccel::lammps
