// See kernels/ops/descent.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/descent.cl"

inline constexpr char descent_file[] = "kernels/ops/descent.cl";

inline void move_along(Task& task, const Buffer& direction, double distance) {
  task.add<MoveAlong>({descent_file, "move_along", 0, ATOM_POSITION, {}, &direction},
                      [&](auto& p) { p.distance = distance; });
}

/// The new direction is the force, plus `memory` times the old one.
inline void update_direction(Task& task, const Buffer& direction, double memory) {
  task.add<UpdateDirection>({descent_file, "update_direction", ATOM_FORCE, 0, {}, &direction},
                            [&](auto& p) { p.memory = memory; });
}

inline void keep_force(Task& task, const Buffer& kept) {
  task.add({descent_file, "keep_force", ATOM_FORCE, 0, {}, &kept});
}

inline void sum_force_along(Task& task, const Buffer& vectors) {
  task.add({descent_file, "sum_force_along", ATOM_FORCE, 0, sums(1), &vectors});
}

inline void find_largest_component(Task& task, const Buffer& vectors) {
  task.add({descent_file, "find_largest_component", 0, 0, maxima(1), &vectors});
}

inline void sum_force_squared(Task& task) { task.add({descent_file, "sum_force_squared", ATOM_FORCE, 0, sums(1)}); }
inline void find_largest_force(Task& task) { task.add({descent_file, "find_largest_force", ATOM_FORCE, 0, maxima(2)}); }
inline void find_fastest(Task& task) { task.add({descent_file, "find_fastest", ATOM_VELOCITY, 0, maxima(1)}); }

inline void sum_alignment(Task& task) {
  task.add({descent_file, "sum_alignment", ATOM_VELOCITY | ATOM_FORCE, 0, sums(2)});
}

inline void fire_mix(Task& task, double of_velocity, double of_force) {
  task.add<FireMix>({descent_file, "fire_mix", ATOM_FORCE, ATOM_VELOCITY}, [&](auto& p) {
    p.of_velocity = of_velocity;
    p.of_force = of_force;
  });
}

}  // namespace mdaccel::ops
