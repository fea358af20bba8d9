#pragma once

#include "lammps/core/bind/report/host_costs.h"
#include "lammps/core/bind/report/host_work.h"

namespace mdaccel::lammps {

/// Returns the report's words for the largest cost of the resident run under way: its share, the command as the user
/// wrote it, and what would avoid it. `work` is that run's. Only rank 0 may call it.
std::string describe_cost(LAMMPS* lmp, const HostCosts::Cost& cost, const std::vector<HostWork>& work);

}  // namespace mdaccel::lammps
