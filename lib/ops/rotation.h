// These functions add rotational integration to a task. The equations are in kernels/ops/rotation.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/rotation.cl"

inline constexpr char rotation_file[] = "kernels/ops/rotation.cl";
inline constexpr unsigned sphere_arrays = ATOM_MASS | ATOM_RADIUS | ATOM_OMEGA;
inline constexpr unsigned ellipsoid_arrays = ATOM_MASS | ATOM_SEMIAXES | ATOM_ORIENTATION | ATOM_ANGULAR_MOMENTUM;

/// Advances omega by time torque / (inertia m r^2). `time` is as for kick, and `inertia` is 2/5 for a solid sphere.
inline void kick_sphere(Task& task, double time, double inertia) {
  task.add<KickSphere>({rotation_file, "kick_sphere", sphere_arrays | ATOM_TORQUE, ATOM_OMEGA},
                       [&](auto& p) { p.time = time / inertia; });
}

/// Advances the angular momentum by time torque. `time` is as for kick.
inline void kick_ellipsoid(Task& task, double time) {
  task.add<KickEllipsoid>({rotation_file, "kick_ellipsoid", ATOM_TORQUE, ATOM_ANGULAR_MOMENTUM},
                          [&](auto& p) { p.time = time; });
}

/// Rotates dipoles with omega for `time`, by an Euler step. `in_steps` chooses the symplectic splitting of Dullweber,
/// Leimkuhler and McLachlan instead, which changes omega too.
inline void turn_dipole(Task& task, double time, bool in_steps) {
  const auto fill = [&](auto& p) { p.time = time; };
  if (in_steps)
    return task.add<TurnDipoleInSteps>({rotation_file, "turn_dipole_in_steps", 0, ATOM_DIPOLE | ATOM_OMEGA}, fill);
  task.add<TurnDipole>({rotation_file, "turn_dipole", ATOM_OMEGA, ATOM_DIPOLE}, fill);
}

/// Advances the orientations for `time` at fixed angular momentum, by Richardson's extrapolation.
inline void turn_ellipsoid(Task& task, double time) {
  task.add<TurnEllipsoid>({rotation_file, "turn_ellipsoid", ellipsoid_arrays, ATOM_ORIENTATION},
                          [&](auto& p) { p.time = time; });
}

/// Scales the spheres' angular velocities by `factor`.
inline void scale_omega(Task& task, double factor) {
  task.add<ScaleOmega>({rotation_file, "scale_omega", 0, ATOM_OMEGA}, [&](auto& p) { p.factor = factor; });
}

/// Scales the ellipsoids' angular momenta by `factor`.
inline void scale_angular_momentum(Task& task, double factor) {
  task.add<ScaleAngularMomentum>({rotation_file, "scale_angular_momentum", 0, ATOM_ANGULAR_MOMENTUM},
                                 [&](auto& p) { p.factor = factor; });
}

/// Zeroes the x and y components in `arrays`, for a 2d simulation. Those are the ones of ATOM_OMEGA,
/// ATOM_ANGULAR_MOMENTUM and ATOM_TORQUE that the atoms have.
inline void flatten_rotation(Task& task, unsigned arrays) { task.add({rotation_file, "flatten_rotation", 0, arrays}); }

/// Sets the torque to 0.
inline void clear_torque(Task& task) { task.add({rotation_file, "clear_torque", 0, ATOM_TORQUE}); }

/// Counts the atoms that have a radius.
inline void count_spheres(Task& task) { task.add({rotation_file, "count_spheres", ATOM_RADIUS, 0, sums(1)}); }
/// Sums the spheres' rotational counterpart of m v v, as xx, yy, zz, xy, xz, yz.
inline void sum_sphere_tensor(Task& task) { task.add({rotation_file, "sum_sphere_tensor", sphere_arrays, 0, sums(6)}); }
/// Sums the ellipsoids' rotational counterpart of m v v, as xx, yy, zz, xy, xz, yz in each body's frame.
inline void sum_ellipsoid_tensor(Task& task) {
  task.add({rotation_file, "sum_ellipsoid_tensor", ellipsoid_arrays, 0, sums(6)});
}

}  // namespace mdaccel::ops
