// These functions turn LAMMPS's regions into tests and walls on the device.
#pragma once

#include <string>

#include "lammps/core/host/host.h"
#include "lib/ops/regions/region.h"
#include "region.h"

namespace mdaccel::lammps {

/// Returns "region ID" for a region that the device cannot test, and an empty string otherwise.
std::string region_unsupported_reason(LAMMPS_NS::Region& region);
/// Does the same for a region whose surface is to be a wall, and adds the cause where only that is refused.
std::string region_wall_unsupported_reason(LAMMPS_NS::Region& region);

/// Returns whether a region moves, rotates or changes its shape.
inline bool region_changes(const LAMMPS_NS::Region& region) { return region.dynamic != 0 || region.varshape != 0; }
/// Returns whether a region is known to stay as it is, or to change with the time alone.
bool region_depends_on_time_alone(LAMMPS* lmp, const LAMMPS_NS::Region& region);

/// Describes a region that the device can test, where its last prematch() has put it.
ops::Region view_region(const LAMMPS_NS::Region& region);

/// Pushes the region's test, which is one bit, for select_inside or bias_outside. The region is where its last
/// prematch() has put it.
inline void add_region_test(Task& task, LAMMPS_NS::Region& region) { ops::test_region(task, view_region(region)); }

}  // namespace mdaccel::lammps
