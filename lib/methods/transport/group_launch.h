// What the stages share that sort a group's atoms by their place; see kernels/methods/transport/group_atoms.h.
#pragma once

#include "kernels/methods/transport/records.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Returns the GroupLaunch for the present atoms and turn.
inline KernelParams group_launch(System& system, int group_bits) {
  return system.context().format().params<GroupLaunch>([&](auto& launch) {
    launch = {system.atoms().owned(), group_bits, system.atoms().mass_is_per_atom(), system.context().status().slot()};
  });
}

/// Acquires the arrays that such a stage reads. It is made once when the stage is recorded, and again for each launch.
struct GroupArrays {
  explicit GroupArrays(Atoms& atoms)
      : positions(atoms.positions.claim(Access::read)),
        velocities(atoms.velocities.claim(Access::read)),
        groups(atoms.groups.claim(Access::read)),
        masses(atoms.masses.claim(Access::read)) {}

  const Buffer& positions;
  const Buffer& velocities;
  const Buffer& groups;
  const Buffer& masses;
};

}  // namespace mdaccel
