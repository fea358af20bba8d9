#pragma once

#include "fix_nve.h"
#include "lammps/core/host.h"
#include "lib/verlet.h"

namespace mdaccel::lammps {

/// A resident run carries this fix out on the device. In any other run it is the CPU's.
class FixNveGpu : public LAMMPS_NS::FixNVE {
 public:
  using FixNVE::FixNVE;

  Integration integration() const { return {dtv, dtf, igroup == 0 ? 0 : groupbit}; }
};

}  // namespace mdaccel::lammps
