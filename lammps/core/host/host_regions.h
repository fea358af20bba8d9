// LAMMPS's regions, as tests on the device.
#pragma once

#include <string>

#include "lammps/core/host/host.h"
#include "lib/ops/task.h"
#include "region.h"

namespace mdaccel::lammps {

/// Empty for a region that the device can test.
std::string region_unsupported_reason(LAMMPS_NS::Region& region);

/// Adds the region's test for select_inside or bias_outside. The region is where its last prematch() has put it.
void add_region_test(Task& task, LAMMPS_NS::Region& region);

}  // namespace mdaccel::lammps
