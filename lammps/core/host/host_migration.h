#pragma once

#include "lammps/core/host/host.h"
#include "lib/atoms/migration.h"

namespace mdaccel::lammps {

/// Sends atoms to other ranks in LAMMPS's own format, which holds their topology and what fixes store for them. The
/// host must have no ghosts.
void exchange_atoms(LAMMPS* lmp, Communicator& ranks, const ExchangePlan& exchange_plan);

}  // namespace mdaccel::lammps
