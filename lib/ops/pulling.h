// These functions add forces towards a point to a task; see kernels/ops/pulling.cl. All quantities are in the host's
// units.
#pragma once

#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/pulling.cl"

inline constexpr char pulling_file[] = "kernels/ops/pulling.cl";

/// Pulls each atom that is further than `reach` from the nearest image of `point` towards it with a constant force, as
/// fix drag does, and sums that force. Only `axes` count, which has a bit for each, x lowest.
inline void drag_to_point(Task& task, const Vec3& point, int axes, double force, double reach) {
  task.read_scalars(ScalarPlace::of_box());
  task.add<DragToPoint>({pulling_file, "drag_to_point", ATOM_POSITION, ATOM_FORCE, sums(3)}, [&](auto& p) {
    task.store_point(point, p.point);
    p.force = force;
    p.reach = reach;
    p.axes = axes;
  });
}

/// Sums m r, m and m r^2. The arm r runs from `origin` to the unwrapped position, in the format's length unit.
inline void sum_gyration(Task& task, const Vec3& origin) {
  unwrap(task);
  task.add<SumGyration>({pulling_file, "sum_gyration", ATOM_MASS, 0, sums(5)},
                        [&](auto& p) { task.store_point(origin, p.origin); });
}

/// Describes the spring of fix spring/rg, which holds a group's radius of gyration R at R0:
///   F = -2 K (m / M) (1 - R0 / R) (x - x_cm)
struct GyrationSpring {
  double stiffness, radius;
  /// This is M, or 0 for the mass that the group has at the moment.
  double mass;
};

/// Adds the spring's force. `gyration` says where the results of sum_gyration about `origin` lie.
inline void restrain_gyration(Task& task, const GyrationSpring& spring, const Vec3& origin, ScalarPlace gyration) {
  unwrap(task);
  task.add<RestrainGyration>({pulling_file, "restrain_gyration", ATOM_MASS, ATOM_FORCE}, [&](auto& p) {
    task.store_point(origin, p.origin);
    p.stiffness = spring.stiffness;
    p.radius = spring.radius;
    p.mass = spring.mass;
    p.offset = task.read_scalars(gyration);
  });
}

}  // namespace mdaccel::ops
