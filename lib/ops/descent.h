// These functions add the minimizers' operations to a task; see kernels/ops/descent.cl. Every array holds three accums
// for each atom in the host's order, or three coords if it is of origins. The forms that take a ScalarPlace find their
// parameters there.
#pragma once

#include "kernels/ops/descent_records.h"
#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

inline constexpr char descent_file[] = "kernels/ops/descent.cl";

/// Moves each atom by `distance` times its row of `direction`.
inline void move_along(Task& task, const OwnArray& direction, double distance) {
  task.add<MoveAlong>({descent_file, "move_along", 0, ATOM_POSITION, {}, direction},
                      [&](auto& p) { p.distance = distance; });
}
inline void move_along(Task& task, const OwnArray& direction, ScalarPlace move) {
  task.add<MoveAlongBy>({descent_file, "move_along_by", 0, ATOM_POSITION, {}, direction},
                        [&](auto& p) { p.offset = task.read_scalars(move); });
}

/// Copies the positions into `origins` if `starts_search` is set. Otherwise it shifts each origin to the image that is
/// nearest to its atom, along the periodic axes of `images`.
inline void keep_origin(Task& task, OwnArray origins, bool starts_search, const Box& images) {
  task.add<KeepOrigin>({descent_file, "keep_origin", ATOM_POSITION, 0, {}, std::move(origins)}, [&](auto& p) {
    auto& lattice = p.periods.lattice;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = images.high[axis] - images.low[axis];
      task.store_place(length, lattice.length[axis]);
      p.periods.inverse_length[axis] = images.periodic[axis] ? 1 / length : 0;
    }
    task.store_place(images.xy, lattice.xy);
    task.store_place(images.xz, lattice.xz);
    task.store_place(images.yz, lattice.yz);
    p.starts_search = starts_search;
  });
}

/// Puts each atom at its row of `origins`.
inline void return_to_origin(Task& task, OwnArray origins) {
  task.add({descent_file, "return_to_origin", 0, ATOM_POSITION, {}, std::move(origins)});
}

/// Sets the direction to the force plus `beta` times the old direction.
inline void update_direction(Task& task, const OwnArray& direction, double beta) {
  task.add<UpdateDirection>({descent_file, "update_direction", ATOM_FORCE, 0, {}, direction}, [&](auto& p) {
    p.beta = beta;
    p.is_due = 1;
  });
}
inline void update_direction(Task& task, const OwnArray& direction, ScalarPlace update) {
  task.add<UpdateDirectionBy>({descent_file, "update_direction_by", ATOM_FORCE, 0, {}, direction},
                              [&](auto& p) { p.offset = task.read_scalars(update); });
}

/// Copies the forces into `kept`.
inline void keep_force(Task& task, const OwnArray& kept) {
  task.add({descent_file, "keep_force", ATOM_FORCE, 0, {}, kept});
}

/// Sums the dot products of the forces with `vectors`.
inline void sum_force_along(Task& task, const OwnArray& vectors) {
  task.add({descent_file, "sum_force_along", ATOM_FORCE, 0, sums(1), vectors});
}

/// Finds the largest magnitude of any component in `vectors`.
inline void find_largest_component(Task& task, const OwnArray& vectors) {
  task.add({descent_file, "find_largest_component", 0, 0, maxima(1), vectors});
}

/// Sums f.f.
inline void sum_force_squared(Task& task) { task.add({descent_file, "sum_force_squared", ATOM_FORCE, 0, sums(1)}); }
/// Finds the square of the largest force on an atom, then the square of the largest component of any force.
inline void find_largest_force(Task& task) { task.add({descent_file, "find_largest_force", ATOM_FORCE, 0, maxima(2)}); }
/// Finds the largest magnitude of any component of a velocity.
inline void find_fastest(Task& task) { task.add({descent_file, "find_fastest", ATOM_VELOCITY, 0, maxima(1)}); }
/// Finds the largest magnitude of any component of force over mass.
inline void find_largest_acceleration(Task& task) {
  task.add({descent_file, "find_largest_acceleration", ATOM_FORCE | ATOM_MASS, 0, maxima(1)});
}

/// Sums v.f, then v.v.
inline void sum_alignment(Task& task) {
  task.add({descent_file, "sum_alignment", ATOM_VELOCITY | ATOM_FORCE, 0, sums(2)});
}

/// Takes the atoms through a step of FIRE, as far as the next forces.
inline void fire_move(Task& task, const FireMove<double, double, double>& move) {
  task.add<FireMove>({descent_file, "fire_move", ATOM_FORCE | ATOM_MASS, ATOM_POSITION | ATOM_VELOCITY}, [&](auto& p) {
    p.first_kick = move.first_kick;
    p.of_velocity = move.of_velocity;
    p.of_force = move.of_force;
    p.time = move.time;
    p.kept = move.kept;
    p.second_kick = move.second_kick;
    p.second_time = move.second_time;
    p.speed_limit = move.speed_limit;
    p.limits_speed = move.limits_speed;
  });
}
inline void fire_move(Task& task, ScalarPlace move) {
  task.add<FireMoveBy>({descent_file, "fire_move_by", ATOM_FORCE | ATOM_MASS, ATOM_POSITION | ATOM_VELOCITY},
                       [&](auto& p) { p.offset = task.read_scalars(move); });
}

/// Advances velocities by v += time f / m, unless a kernel has raised a fault.
inline void fire_kick(Task& task, double time) {
  task.add<FireKick>({descent_file, "fire_kick", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY},
                     [&](auto& p) { p.time = time; });
}
inline void fire_kick(Task& task, ScalarPlace kick) {
  task.add<FireKickBy>({descent_file, "fire_kick_by", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY},
                       [&](auto& p) { p.offset = task.read_scalars(kick); });
}

}  // namespace mdaccel::ops
