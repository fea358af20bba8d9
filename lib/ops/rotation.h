// See kernels/ops/rotation.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/rotation.cl"

inline constexpr char rotation_file[] = "kernels/ops/rotation.cl";
inline constexpr unsigned sphere_arrays = ATOM_MASS | ATOM_RADIUS | ATOM_OMEGA;
inline constexpr unsigned ellipsoid_arrays = ATOM_MASS | ATOM_SEMIAXES | ATOM_ORIENTATION | ATOM_ANGULAR_MOMENTUM;

/// `time` is as for kick. `inertia` is the moment of a unit mass and radius.
inline void kick_sphere(Task& task, double time, double inertia) {
  task.add<KickSphere>({rotation_file, "kick_sphere", sphere_arrays | ATOM_TORQUE, ATOM_OMEGA},
                       [&](auto& p) { p.time = time / inertia; });
}

inline void kick_ellipsoid(Task& task, double time) {
  task.add<KickEllipsoid>({rotation_file, "kick_ellipsoid", ATOM_TORQUE, ATOM_ANGULAR_MOMENTUM},
                          [&](auto& p) { p.time = time; });
}

/// `in_steps` chooses the symplectic method, which changes the spin too.
inline void turn_dipole(Task& task, double time, bool in_steps) {
  const auto fill = [&](auto& p) { p.time = time; };
  if (in_steps)
    return task.add<TurnDipoleInSteps>({rotation_file, "turn_dipole_in_steps", 0, ATOM_DIPOLE | ATOM_OMEGA}, fill);
  task.add<TurnDipole>({rotation_file, "turn_dipole", ATOM_OMEGA, ATOM_DIPOLE}, fill);
}

inline void turn_ellipsoid(Task& task, double time) {
  task.add<TurnEllipsoid>({rotation_file, "turn_ellipsoid", ellipsoid_arrays, ATOM_ORIENTATION},
                          [&](auto& p) { p.time = time; });
}

inline void scale_omega(Task& task, double factor) {
  task.add<ScaleOmega>({rotation_file, "scale_omega", 0, ATOM_OMEGA}, [&](auto& p) { p.factor = factor; });
}

inline void scale_angular_momentum(Task& task, double factor) {
  task.add<ScaleAngularMomentum>({rotation_file, "scale_angular_momentum", 0, ATOM_ANGULAR_MOMENTUM},
                                 [&](auto& p) { p.factor = factor; });
}

/// `arrays` are those of ATOM_OMEGA, ATOM_ANGULAR_MOMENTUM and ATOM_TORQUE that the atoms have.
inline void flatten_rotation(Task& task, unsigned arrays) { task.add({rotation_file, "flatten_rotation", 0, arrays}); }

inline void sum_sphere_tensor(Task& task) { task.add({rotation_file, "sum_sphere_tensor", sphere_arrays, 0, sums(6)}); }
inline void sum_ellipsoid_tensor(Task& task) {
  task.add({rotation_file, "sum_ellipsoid_tensor", ellipsoid_arrays, 0, sums(6)});
}

}  // namespace mdaccel::ops
