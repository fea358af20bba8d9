#pragma once

#include <cmath>
#include <optional>

#include "lib/atoms.h"

namespace mdaccel {

/// Velocity Verlet for some groups of atoms.
struct Integration {
  double timestep = 0;
  /// Times force over mass, this is half a step's change of velocity.
  double half_kick = 0;
  /// 0 for all atoms.
  int group_bits = 0;
};

/// See kernels/position_watch.h.
struct DisplacementWatch {
  /// The step whose forces will use the positions, as Faults tags it.
  std::uint32_t step = 0;
  /// A longer displacement since the last rebuild is a fault.
  double farthest = 0;
  /// The fused step does not look at atoms that move less than this.
  double harmless_move = 0;

  template <typename Watch>
  void store(Watch& watch) const {
    watch.farthest_squared = farthest * farthest;
    watch.step = step;
  }
};

/// What a kernel does to the atoms once it has their forces; see kernels/verlet.h. The default is nothing.
struct VerletStage {
  Integration integration;
  bool closes = false;
  bool opens = false;
  /// Negative for no check. Otherwise, moving an atom further than this from its anchor halts the next step.
  double displacement_limit = -1;
  const Buffer* halts = nullptr;
  int slot = 0;
  std::optional<DisplacementWatch> watch = std::nullopt;

  Record record(const NumberFormat& format, const Atoms& atoms) const {
    return format.record<VerletStep>([&](auto& step) {
      step.timestep = integration.timestep;
      step.half_kick = integration.half_kick;
      step.displacement_limit_squared = displacement_limit * displacement_limit;
      step.group_bits = integration.group_bits;
      step.mass_is_per_atom = atoms.mass_is_per_atom();
      step.closes = closes;
      step.opens = opens;
      step.checks_displacement = displacement_limit >= 0;
      step.slot = slot;
      if (!watch) return;
      step.watches = 1;
      step.watched_speed_squared = std::pow(watch->harmless_move / integration.timestep, 2);
      watch->store(step.watch);
    });
  }

  /// Device memory traffic for each atom.
  double bytes(const NumberFormat& format) const {
    const auto velocity = static_cast<double>(6 * format.accum_bytes());
    const auto position = static_cast<double>(2 * NumberFormat::point_bytes + format.site_bytes());
    return (closes || opens ? velocity : 0) + (opens ? position : 0) + (displacement_limit >= 0 ? 24 : 0);
  }
};

/// The arrays of a stage, acquired for what it does to them. Those it does not touch are empty.
class StageBuffers {
  const Buffer none_;

  const Buffer& only_if(bool needed, AtomArray& array, Access access) const {
    return needed ? array.on_device(access) : none_;
  }

 public:
  StageBuffers(const VerletStage& stage, Atoms& atoms)
      : positions(only_if(stage.opens, atoms.positions, Access::modify)),
        velocities(only_if(stage.closes || stage.opens, atoms.velocities, Access::modify)),
        anchors(only_if(stage.opens, atoms.anchors, Access::read)),
        groups(only_if(stage.integration.group_bits != 0, atoms.groups, Access::read)),
        masses(only_if(stage.closes || stage.opens, atoms.masses, Access::read)),
        halts(stage.halts != nullptr ? *stage.halts : none_) {}

  const Buffer& positions;
  const Buffer& velocities;
  const Buffer& anchors;
  const Buffer& groups;
  const Buffer& masses;
  const Buffer& halts;
};

}  // namespace mdaccel
