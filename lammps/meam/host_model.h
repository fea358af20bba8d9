// These functions put the CPU style's set-up into the terms of potentials/meam/.
#pragma once

#include <string>
#include <vector>

#include "meam.h"
#include "potentials/meam/meam.h"

namespace mdaccel::lammps {

/// Returns the model, whose functions read `setup`.
MeamModel view_meam_model(const LAMMPS_NS::MEAM& setup);

/// Names a setting of the elements in use with which the CPU style fails, or its forces are not its energy's slope.
/// Returns an empty string if there is none. `element_of_type` has -1 for a type that takes no part.
std::string unsupported_meam_setting(const LAMMPS_NS::MEAM& setup, const std::vector<int>& element_of_type);

}  // namespace mdaccel::lammps
