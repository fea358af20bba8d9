// These functions add sums and maxima over atoms to a task; see kernels/ops/sums.cl.
#pragma once

#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/sums.cl"

inline constexpr char sums_file[] = "kernels/ops/sums.cl";

/// Counts the selected atoms.
inline void count_atoms(Task& task) { task.add({sums_file, "count_atoms", 0, 0, sums(1)}); }
/// Sums the three components of the force.
inline void sum_force(Task& task) { task.add({sums_file, "sum_force", ATOM_FORCE, 0, sums(3)}); }
/// Sums x_a f_b, as xx, yy, zz, xy, xz, yz.
inline void sum_force_moment(Task& task) {
  task.add({sums_file, "sum_force_moment", ATOM_POSITION | ATOM_FORCE, 0, sums(6)});
}
/// Sums the three components of m v.
inline void sum_momentum(Task& task) { task.add({sums_file, "sum_momentum", ATOM_VELOCITY | ATOM_MASS, 0, sums(3)}); }

/// Sums m v^2 of the thermal velocity.
inline void sum_kinetic_trace(Task& task) {
  task.add({sums_file, "sum_kinetic_trace", ATOM_VELOCITY | ATOM_MASS, 0, sums(1)});
}
/// Sums m v v of the thermal velocity, as xx, yy, zz, xy, xz, yz.
inline void sum_kinetic_tensor(Task& task) {
  task.add({sums_file, "sum_kinetic_tensor", ATOM_VELOCITY | ATOM_MASS, 0, sums(6)});
}

/// Sums the dot products of the velocities with `forces`, which has three accums for each atom in the host's order.
inline void sum_power(Task& task, AtomArray& forces) {
  task.add({sums_file, "sum_power", ATOM_VELOCITY, 0, sums(1), {forces, Access::read}});
}

/// Sums m r, then m. The arm r runs from `origin` to the unwrapped position, in the format's length unit.
inline void sum_mass_moment(Task& task, const Vec3& origin) {
  unwrap(task);
  task.add<SumMassMoment>({sums_file, "sum_mass_moment", ATOM_MASS, 0, sums(4)},
                          [&](auto& p) { task.store_point(origin, p.origin); });
}

/// Sums the angular momentum, then m r r as xx, yy, zz, xy, xz, yz. The arm r runs from `center` to the unwrapped
/// position, in the format's length unit.
inline void sum_rotation(Task& task, const Value3& center) {
  unwrap(task);
  task.add<SumRotation>({sums_file, "sum_rotation", ATOM_VELOCITY | ATOM_MASS, 0, sums(9)},
                        [&](auto& p) { task.store_value(center, p.center); });
}

/// Finds how far atoms reach from the box's low corner along its three edges: upwards, then downwards.
inline void find_extents(Task& task, const Box& box) {
  const BoxMatrix edges = edges_of(box);
  task.add<FindExtents>({sums_file, "find_extents", ATOM_POSITION, 0, maxima(6)}, [&](auto& p) {
    task.store_point(box.low, p.low);
    p.xy_slope = box.xy / edges[1];
    p.xz_slope = box.xz / edges[2];
    p.yz_slope = box.yz / edges[2];
  });
}

/// Finds minus the longest timestep in which no atom moves further than `distance` or gains more than `energy`, as fix
/// dt/reset needs. `energy` is in force times length, or 0 for no limit.
inline void find_timestep(Task& task, double distance, double energy, double acceleration_unit) {
  task.add<FindTimestep>({sums_file, "find_timestep", ATOM_VELOCITY | ATOM_FORCE | ATOM_MASS, 0, maxima(1)},
                         [&](auto& p) {
                           p.distance = distance;
                           p.energy = energy;
                           p.acceleration_unit = acceleration_unit;
                         });
}

}  // namespace mdaccel::ops
