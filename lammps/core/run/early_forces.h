// These functions frame the fixes that add forces on the device before the pair style does, as a wall with `fld` does.
#pragma once

#include "lib/ops/forces.h"
#include "lib/ops/rotation.h"
#include "lib/ops/sums.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

/// Clears the forces and torques, and calls `hooks`, which add the early ones. If `vflag` asks for a virial, it waits
/// for this rank's moment of those forces and returns it, since LAMMPS may count that as the pair style's.
template <typename Hooks>
SymTensor add_early_forces(System& system, int vflag, const Hooks& hooks) {
  system.run(0, [&](Task& task) {
    ops::set_force(task, {0, 0, 0}, /*axes=*/7);
    if (system.atoms().has_torques()) ops::clear_torque(task);
  });
  hooks();
  SymTensor moment{};
  if (vflag == 0) return moment;
  const ReductionResult sums = system.run(0, ops::sum_force_moment);
  for (int k = 0; k < 6; ++k) moment[k] = sums.on_this_rank(k);
  return moment;
}

}  // namespace mdaccel::lammps
