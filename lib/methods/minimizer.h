// What the minimizers share.
#pragma once

#include <functional>

#include "lib/system/system.h"

namespace mdaccel {

/// Why a minimizer cannot go on.
enum class StopReason { none, uphill, no_force, no_step, no_curvature, energy_is_flat, always_uphill };

/// Computes the forces at the atoms' present positions, and returns the energy.
using Evaluate = std::function<double()>;

/// The squares of three measures of the forces.
struct ForceNorms {
  double total;
  double largest_on_an_atom;
  double largest_component;
};

ForceNorms force_norms(System& system);

}  // namespace mdaccel
