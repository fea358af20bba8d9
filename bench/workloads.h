// The systems of mdaccel-bench: the state points of LAMMPS's in.lj, in.eam, in.tersoff and in.spce.
#pragma once

#include <string>

#include "mdaccel/simulation.h"

namespace mdaccel::bench {

/// `name` is "lj", "eam", "tersoff" or "water". The lattice has the nearest whole number of cells along each edge.
Model make_workload(const std::string& name, long atoms);

}  // namespace mdaccel::bench
