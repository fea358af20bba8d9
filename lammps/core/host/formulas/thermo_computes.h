// These functions find the computes behind thermo's keywords, which LAMMPS keeps to itself.
#pragma once

#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Returns thermo's temperature, pressure or energy, or null if it has none.
Compute* compute_of_thermo(LAMMPS* lmp, claims::ThermoSource source);
/// Returns the temperature that a compute pressure invokes, or null if it invokes none.
Compute* temperature_of_pressure(LAMMPS* lmp, const Compute& pressure);

}  // namespace mdaccel::lammps
