// These functions add the minimizers' operations to a task; see kernels/ops/descent.cl. Every buffer holds three accums
// for each atom, in the host's order.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/descent.cl"

inline constexpr char descent_file[] = "kernels/ops/descent.cl";

/// Moves each atom by `distance` times its row of `direction`.
inline void move_along(Task& task, const Buffer& direction, double distance) {
  task.add<MoveAlong>({descent_file, "move_along", 0, ATOM_POSITION, {}, &direction},
                      [&](auto& p) { p.distance = distance; });
}

/// Sets the direction to the force plus `beta` times the old direction.
inline void update_direction(Task& task, const Buffer& direction, double beta) {
  task.add<UpdateDirection>({descent_file, "update_direction", ATOM_FORCE, 0, {}, &direction},
                            [&](auto& p) { p.beta = beta; });
}

/// Copies the forces into `kept`.
inline void keep_force(Task& task, const Buffer& kept) {
  task.add({descent_file, "keep_force", ATOM_FORCE, 0, {}, &kept});
}

/// Sums the dot products of the forces with `vectors`.
inline void sum_force_along(Task& task, const Buffer& vectors) {
  task.add({descent_file, "sum_force_along", ATOM_FORCE, 0, sums(1), &vectors});
}

/// Finds the largest magnitude of any component in `vectors`.
inline void find_largest_component(Task& task, const Buffer& vectors) {
  task.add({descent_file, "find_largest_component", 0, 0, maxima(1), &vectors});
}

/// Sums f.f.
inline void sum_force_squared(Task& task) { task.add({descent_file, "sum_force_squared", ATOM_FORCE, 0, sums(1)}); }
/// Finds the square of the largest force on an atom, then the square of the largest component of any force.
inline void find_largest_force(Task& task) { task.add({descent_file, "find_largest_force", ATOM_FORCE, 0, maxima(2)}); }
/// Finds the largest magnitude of any component of a velocity.
inline void find_fastest(Task& task) { task.add({descent_file, "find_fastest", ATOM_VELOCITY, 0, maxima(1)}); }

/// Sums v.f, then v.v.
inline void sum_alignment(Task& task) {
  task.add({descent_file, "sum_alignment", ATOM_VELOCITY | ATOM_FORCE, 0, sums(2)});
}

/// Sets v = of_velocity v + of_force f, which is FIRE's mixing.
inline void fire_mix(Task& task, double of_velocity, double of_force) {
  task.add<FireMix>({descent_file, "fire_mix", ATOM_FORCE, ATOM_VELOCITY}, [&](auto& p) {
    p.of_velocity = of_velocity;
    p.of_force = of_force;
  });
}

}  // namespace mdaccel::ops
