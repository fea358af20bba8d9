// What the minimizers share.
#pragma once

#include <functional>

#include "lib/system/system.h"

namespace mdaccel {

/// Says why a minimizer cannot go on, or `none` if it can.
enum class StopReason { none, uphill, no_force, no_step, no_curvature, energy_is_flat, always_uphill };

/// Computes the forces at the atoms' present positions, and returns the energy.
using Evaluate = std::function<double()>;

/// Holds the squares of three norms of the forces: min_modify's two, max and inf.
struct ForceNorms {
  double total;
  double largest_on_an_atom;
  double largest_component;
};

/// Returns the norms of the stored forces, over all ranks.
ForceNorms force_norms(System& system);

}  // namespace mdaccel
