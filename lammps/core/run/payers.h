// These functions say to which commands of the input the host's work on a step is booked.
#pragma once

#include <functional>

#include "lammps/core/bind/report/host_costs.h"
#include "lammps/core/run/run_plan.h"

namespace mdaccel::lammps {

/// Returns the fixes that act at any of these hooks on this step, and need any of the `data` on the host.
Payers fixes_that_need(unsigned data, const RunPlan& plan, int hooks, bigint step);
/// Returns the outputs that are due on the present step, and need any of the `data` on the host.
Payers outputs_that_need(unsigned data, LAMMPS* lmp, const RunPlan& plan);
/// Returns the commands of the force styles on the host.
Payers host_force_commands(const RunPlan& plan);
/// Returns the commands for whose sake the present step's rebuild is the host's.
Payers causes_of_host_rebuild(LAMMPS* lmp, const RunPlan& plan);

/// Calls `write`, which has LAMMPS write the output that is due, for one piece of that after another, and books each
/// piece's time.
void write_output_on_account(LAMMPS* lmp, HostCosts& costs, const std::function<void()>& write);

}  // namespace mdaccel::lammps
