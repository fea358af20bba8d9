#pragma once

#include "lib/api/stepper.h"

namespace mdaccel {

/// Throws unless the model can be minimized with these settings.
void check_minimization(const MinimizeSettings& settings, const Model& model);

/// Minimizes the energy, from the model's positions on the host and back to those. The engine must be loaded again
/// afterwards.
Minimum minimize_model(Engine& engine, Stepper& stepper, const MinimizeSettings& settings,
                       const ShouldStop& should_stop);

}  // namespace mdaccel
