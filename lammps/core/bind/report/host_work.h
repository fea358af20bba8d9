// This file finds what the report says about the host code that needs the atoms: when it does, and for whose sake.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/bind/data_mask_survey.h"

namespace mdaccel::lammps {

class Placement;

/// Describes one recurring piece of work on the host.
struct HostWork {
  /// This reads like `every 100 steps`.
  std::string when;
  /// The chain starts with a fix, an output or the minimizer.
  Chain chain;
  /// These are the chain's styles that the `on host` line lists.
  std::vector<std::string> styles;
};

/// Returns the host's work in the run under way, apart from its forces. `resident` is null if the atoms stay on the
/// host.
std::vector<HostWork> list_host_work(LAMMPS* lmp, const Placement* resident);

/// Returns the computes that a resident run invokes on the device, in the input's order. It leaves out the temperatures
/// that thermo output and fixes make for themselves.
std::vector<const Compute*> list_device_computes(LAMMPS* lmp, const Placement& resident);

}  // namespace mdaccel::lammps
