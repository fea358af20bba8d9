#pragma once

#include "lammps/core/host/factories.h"
#include "tests/support/lammps_instance.h"

namespace mdaccel::test {

/// Returns an instance's own objects, for what LAMMPS's library interface does not reach.
inline LAMMPS_NS::LAMMPS& engine_of(Lammps& lammps) { return *static_cast<LAMMPS_NS::LAMMPS*>(lammps.handle()); }

}  // namespace mdaccel::test
