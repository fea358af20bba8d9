#pragma once

#include "lammps/core/host/host.h"
#include "lib/atoms/migration.h"

namespace mdaccel::lammps {

/// Sends the leaving atoms to neighbor ranks, fills their holes and appends the arrivals. They travel in LAMMPS's own
/// format, which holds their topology and what fixes store for them. The host must have no ghosts.
void exchange_atoms(LAMMPS* lmp, Communicator& ranks, const ExchangePlan& plan);
/// Does the same with an array that has `width` numbers for each owned atom.
void exchange_rows(Communicator& ranks, const ExchangePlan& plan, std::size_t width, std::vector<double>& rows);

}  // namespace mdaccel::lammps
