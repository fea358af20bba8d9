// Decides whether the ranks pool their atoms for a run: the first then holds them all, and drives the device alone.
#pragma once

#include <string>

#include "geryon/survey.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

class Placement;

/// Says who uses the busiest device.
enum class DeviceUsers { one_rank, some_ranks, all_ranks };

/// Compares the ranks' devices. All ranks must call it together.
DeviceUsers find_device_users(LAMMPS* lmp, const geryon::DeviceInfo& device);

/// Says why a resident run must keep each rank's subdomain, in the words of the report, or returns an empty string.
std::string reason_against_pool(LAMMPS* lmp, const Placement& placement);

}  // namespace mdaccel::lammps
