// These functions add the motions of fix move to a task. `origins` holds each atom's unwrapped position at the start as
// a coord3, in the host's order. A set of axes has a bit for each, x lowest.
#pragma once

#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/values/prescribed_motion.cl"

inline constexpr char prescribed_motion_file[] = "kernels/ops/values/prescribed_motion.cl";

/// Describes where atoms are and how fast they go, along those axes that are prescribed.
struct Translation {
  Value3 shift;
  int placed_axes = 0;
  Value3 velocity;
  int driven_axes = 0;
};

/// Describes a rotation at the angular velocity `rate` about a unit vector, which has come to `angle`.
struct SteadyRotation {
  Vec3 pivot;
  Vec3 axis;
  double rate;
  Value angle;
};

/// Advances some components of the velocity by v += half_kick f / m.
inline void kick_along(Task& task, int axes, double half_kick) {
  task.add<KickAlong>({prescribed_motion_file, "kick_along", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY}, [&](auto& p) {
    p.half_kick = half_kick;
    p.axes = axes;
  });
}

/// Applies a translation, and the first half of velocity Verlet to whatever that leaves free.
inline void move_from_origin(Task& task, AtomArray& origins, const Translation& motion, double half_kick,
                             double timestep) {
  task.read_scalars(ScalarPlace::of_box());
  task.add<MoveFromOrigin>({prescribed_motion_file,
                            "move_from_origin",
                            ATOM_FORCE | ATOM_MASS,
                            ATOM_POSITION | ATOM_VELOCITY,
                            {},
                            {origins, Access::read}},
                           [&](auto& p) {
                             task.store_value(motion.shift, p.shift);
                             task.store_value(motion.velocity, p.velocity);
                             p.half_kick = half_kick;
                             p.timestep = timestep;
                             p.placed_axes = motion.placed_axes;
                             p.driven_axes = motion.driven_axes;
                           });
}

/// Applies a rotation, and then a translation along all axes.
inline void turn_from_origin(Task& task, AtomArray& origins, const SteadyRotation& rotation,
                             const Translation& motion) {
  task.read_scalars(ScalarPlace::of_box());
  task.add<TurnFromOrigin>(
      {prescribed_motion_file, "turn_from_origin", 0, ATOM_POSITION | ATOM_VELOCITY, {}, {origins, Access::read}},
      [&](auto& p) {
        task.store_point(rotation.pivot, p.pivot);
        store(rotation.axis, p.axis);
        task.store_value(motion.shift, p.shift);
        task.store_value(motion.velocity, p.velocity);
        task.store_value(calculate("cos", rotation.angle), p.cosine);
        task.store_value(calculate("sin", rotation.angle), p.sine);
        p.rate = rotation.rate;
      });
}

/// Gives the rotation's angular velocity to each atom that has a radius.
inline void spin_spheres(Task& task, const SteadyRotation& rotation) {
  task.add<SpinSphere>({prescribed_motion_file, "spin_sphere", ATOM_RADIUS, ATOM_OMEGA}, [&](auto& p) {
    for (int axis = 0; axis < 3; ++axis) p.omega[axis] = rotation.rate * rotation.axis[axis];
  });
}

}  // namespace mdaccel::ops
