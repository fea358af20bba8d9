#pragma once

#include "lammps/core/host.h"
#include "lib/migration.h"

namespace mdaccel::lammps {

/// Sends atoms to other ranks in LAMMPS's own format, which holds their topology and what fixes store for them. The
/// host must have no ghosts.
void carry_departures(LAMMPS* lmp, Communicator& ranks, const Departures& departures);

}  // namespace mdaccel::lammps
