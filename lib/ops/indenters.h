// These functions add the indenters of fix indent to a task. An atom that lies a depth d on the wrong side of the
// surface feels a force K d^2, and has the energy K d^3 / 3. Each sums that energy, then the three components of the
// force on the indenter. All but the plane act on each atom's nearest periodic image.
#pragma once

#include <optional>

#include "lib/ops/walls.h"

namespace mdaccel::ops {

#include "kernels/ops/indenters.cl"

inline constexpr char indenters_file[] = "kernels/ops/indenters.cl";

/// Holds what a sphere, a cylinder and a cone have in common.
struct Indenter {
  double stiffness;
  Value3 center;
  bool holds_atoms_inside;

  template <typename Parameters>
  void store(Task& task, Parameters& p) const {
    task.read_scalars(ScalarPlace::of_box());
    task.store_value(center, p.center);
    p.stiffness = stiffness;
    p.outward = holds_atoms_inside ? -1 : 1;
  }
};

/// Adds a sphere or, with an axis, an endless cylinder.
inline void indent_round(Task& task, const Indenter& indenter, const Value& radius, std::optional<int> axis) {
  task.add<IndentRound>({indenters_file, "indent_round", ATOM_POSITION, ATOM_FORCE, sums(4)}, [&](auto& p) {
    indenter.store(task, p);
    task.store_value(radius, p.radius);
    p.ignored_axes = axis ? 1 << *axis : 0;
  });
}

/// Adds a truncated cone, whose center lies halfway between its two ends.
inline void indent_cone(Task& task, const Indenter& indenter, int axis, const Value& height, const Value& low_radius,
                        const Value& high_radius) {
  task.add<IndentCone>({indenters_file, "indent_cone", ATOM_POSITION, ATOM_FORCE, sums(4)}, [&](auto& p) {
    indenter.store(task, p);
    p.axis = axis;
    task.store_value(height / 2, p.half_height);
    task.store_value(low_radius, p.low_radius);
    task.store_value(high_radius, p.high_radius);
  });
}

inline void indent_plane(Task& task, const Wall& wall, double stiffness) {
  task.add<IndentPlane>({indenters_file, "indent_plane", ATOM_POSITION, ATOM_FORCE, sums(4)}, [&](auto& p) {
    store_wall(task, wall, p);
    p.stiffness = stiffness;
  });
}

}  // namespace mdaccel::ops
