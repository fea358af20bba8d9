#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/step/records.h"
#include "lib/atoms/atoms.h"
#include "lib/core/block_sums.h"
#include "lib/ops/turn_end.h"

namespace mdaccel {

/// Describes velocity Verlet for some groups of atoms, in the host's units:
///   v(t + dt/2) = v(t) + (dt/2) f(t) / m              initial_integrate
///   x(t + dt)   = x(t) + dt v(t + dt/2)               initial_integrate
///   v(t + dt)   = v(t + dt/2) + (dt/2) f(t + dt) / m  final_integrate
struct Integration {
  double timestep = 0;
  /// Multiplied by force over mass, this gives half a step's change of velocity (LAMMPS's dtf).
  double half_kick = 0;
  /// This is 0 for all atoms.
  int group_bits = 0;

  bool operator==(const Integration& other) const {
    return timestep == other.timestep && half_kick == other.half_kick && group_bits == other.group_bits;
  }
};

/// Names the halves of a step of velocity Verlet, which are LAMMPS's initial_integrate and final_integrate.
enum class Half { initial, final };

/// Says what a kernel does to the atoms once it has their forces: final_integrate of this step, initial_integrate of
/// the next, or both; see kernels/step/verlet.h. The default is nothing.
struct VerletStage {
  Integration integration;
  bool final_integrate = false;
  bool initial_integrate = false;
  /// With initial_integrate, the kernel can end the turn too.
  Ending ending = {};
  /// If this is set, it gets the sum of m v^2 over the integrated atoms.
  BlockSums* kinetic_sums = nullptr;

  /// Returns the stage as a VerletStep.
  KernelParams params(const NumberFormat& format, const Atoms& atoms) const {
    return format.params<VerletStep>([&](auto& step) {
      step.timestep = integration.timestep;
      step.half_kick = integration.half_kick;
      // It stays finite, so that an infinite speed is watched even if the time step is 0.
      const double harmless_speed = std::min(1e18, std::abs(ending.harmless_move / integration.timestep));
      step.harmless_speed_squared = harmless_speed * harmless_speed;
      ending.store(step.end);
      step.group_bits = integration.group_bits;
      step.mass_is_per_atom = atoms.mass_is_per_atom();
      step.final_integrate = final_integrate;
      step.initial_integrate = initial_integrate;
    });
  }

  /// Returns the stage's device memory traffic for each atom, in bytes.
  double bytes(const NumberFormat& format) const {
    const auto velocity = static_cast<double>(6 * format.accum_bytes());
    const auto position = static_cast<double>(2 * NumberFormat::coord3_bytes + format.postype_bytes());
    return (final_integrate || initial_integrate ? velocity : 0) + (initial_integrate ? position : 0) +
           (ending.checks != 0 ? 24 : 0);
  }
};

/// Acquires the arrays of a stage for what it does to them. Those that it does not touch are empty.
class StageBuffers {
  const Buffer none_;

  const Buffer& only_if(bool needed, AtomArray& array, Access access) const {
    return needed ? array.on_device(access) : none_;
  }

 public:
  StageBuffers(const VerletStage& stage, Atoms& atoms)
      : positions(only_if(stage.initial_integrate, atoms.positions, Access::modify)),
        velocities(only_if(stage.final_integrate || stage.initial_integrate, atoms.velocities, Access::modify)),
        xhold(only_if(stage.initial_integrate, atoms.xhold, Access::read)),
        groups(only_if(stage.integration.group_bits != 0, atoms.groups, Access::read)),
        masses(only_if(stage.final_integrate || stage.initial_integrate, atoms.masses, Access::read)) {}

  const Buffer& positions;
  const Buffer& velocities;
  const Buffer& xhold;
  const Buffer& groups;
  const Buffer& masses;
};

}  // namespace mdaccel
