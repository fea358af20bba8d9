#pragma once

#include "lammps/core/bind/package_options.h"
#include "lammps/core/bind/ranks/arrangement.h"

namespace mdaccel::lammps {

/// Throws if the options ask for a transport that the device's API rules out.
void check_transport_options(const PackageOptions& options, geryon::Api api);

/// Gives the context the best transport that the options allow. All ranks must call it together, and all throw if one
/// that was asked for fails.
void choose_transport(const PackageOptions& options, DeviceUsers users, Context& context);

}  // namespace mdaccel::lammps
