// The systems of mdaccel-bench: the state points of LAMMPS's in.lj and in.eam.
#pragma once

#include <string>

#include "mdaccel/simulation.h"

namespace mdaccel::bench {

/// `name` is "lj" or "eam". The crystal has the nearest whole number of fcc cells along each edge.
Model make_workload(const std::string& name, long atoms);

}  // namespace mdaccel::bench
