// These functions turn LAMMPS's regions into tests on the device.
#pragma once

#include <string>

#include "lammps/core/host/host.h"
#include "lib/ops/task.h"
#include "region.h"

namespace mdaccel::lammps {

/// Returns "region ID" for a region that the device cannot test, and an empty string otherwise.
std::string region_unsupported_reason(LAMMPS_NS::Region& region);

/// Adds the region's test for select_inside or bias_outside. The region is where its last prematch() has put it.
void add_region_test(Task& task, LAMMPS_NS::Region& region);

}  // namespace mdaccel::lammps
