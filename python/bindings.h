#pragma once

#include "python/arrays.h"

namespace mdaccel::python {

/// Adds the potentials, the Model and its parts.
void bind_model(nb::module_& module);
/// Adds the devices, the ForceCalculator and the Simulation.
void bind_engines(nb::module_& module);

}  // namespace mdaccel::python
