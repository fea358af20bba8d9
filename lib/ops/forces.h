// These functions add external forces to a task; see kernels/ops/forces.cl. All quantities are in the host's units.
#pragma once

#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/forces.cl"

inline constexpr char forces_file[] = "kernels/ops/forces.cl";

/// Replaces some components of the force, as fix setforce does. `axes` has a bit for each, x lowest.
inline void set_force(Task& task, const Value3& force, int axes) {
  task.add<SetForce>({forces_file, "set_force", 0, ATOM_FORCE}, [&](auto& p) {
    task.store_value(force, p.force);
    p.axes = axes;
  });
}

/// Adds a force F, as fix addforce does, and sums the energy -F.x at the unwrapped positions.
inline void add_force(Task& task, const Value3& force) {
  unwrap(task);
  task.add<AddForce>({forces_file, "add_force", 0, ATOM_FORCE, sums(1)},
                     [&](auto& p) { task.store_value(force, p.force); });
}

/// Adds the force q E, with `field` in force per charge. It sums the energy -q E.x, then that force's three components.
inline void efield(Task& task, const Value3& field) {
  unwrap(task);
  task.add<Efield>({forces_file, "efield", ATOM_CHARGE, ATOM_FORCE, sums(4)},
                   [&](auto& p) { task.store_value(field, p.field); });
}

/// Adds the torque mu cross E, and sums the energy -mu.E.
inline void efield_on_dipole(Task& task, const Value3& field) {
  task.add<EfieldOnDipole>({forces_file, "efield_on_dipole", ATOM_DIPOLE, ATOM_TORQUE, sums(1)},
                           [&](auto& p) { task.store_value(field, p.field); });
}

/// Adds the force m a, with `acceleration` in force per mass.
inline void accelerate(Task& task, const Value3& acceleration) {
  task.add<Accelerate>({forces_file, "accelerate", ATOM_MASS, ATOM_FORCE},
                       [&](auto& p) { task.store_value(acceleration, p.acceleration); });
}

/// Does the same, and sums the energy -m a.x at the positions in the box, as fix gravity does.
inline void gravity(Task& task, const Vec3& acceleration) {
  task.add<Gravity>({forces_file, "gravity", ATOM_POSITION | ATOM_MASS, ATOM_FORCE, sums(1)},
                    [&](auto& p) { store(acceleration, p.acceleration); });
}

enum class Confinement { line, plane };

/// Keeps only the force's part along `direction`, or in the plane to which that is normal. It need not be a unit
/// vector.
inline void confine_force(Task& task, const Vec3& direction, Confinement confinement) {
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  task.add<ConfineForce>({forces_file, "confine_force", 0, ATOM_FORCE}, [&](auto& p) {
    store(Vec3{direction[0] / length, direction[1] / length, direction[2] / length}, p.unit);
    p.to_line = confinement == Confinement::line;
  });
}

/// Adds the force -gamma v, as fix viscous does. The buffer holds gamma for each type, from 0.
inline void drag(Task& task, const Buffer& coefficient_of_type) {
  task.add({forces_file, "drag", ATOM_VELOCITY, ATOM_FORCE, {}, &coefficient_of_type});
}

/// Adds the torque -gamma omega, as fix viscous/sphere does.
inline void drag_spin(Task& task, const Value& coefficient) {
  task.add<DragSpin>({forces_file, "drag_spin", ATOM_OMEGA, ATOM_TORQUE},
                     [&](auto& p) { task.store_value(coefficient, p.coefficient); });
}

/// Changes each component of the force and the torque by a share of itself, against the motion, as fix damping/cundall
/// does.
inline void damp_locally(Task& task, const Value& of_force, const Value& of_torque) {
  task.add<DampLocally>({forces_file, "damp_locally", ATOM_VELOCITY | ATOM_OMEGA, ATOM_FORCE | ATOM_TORQUE},
                        [&](auto& p) {
                          task.store_value(of_force, p.of_force);
                          task.store_value(of_torque, p.of_torque);
                        });
}

/// Adds the force -K (x - x0) along `axes`, as fix spring/self does, and sums the energy. `origins` holds each atom's
/// unwrapped x0 as a coord3, in the host's order.
inline void spring_self(Task& task, AtomArray& origins, const Value& stiffness, int axes) {
  unwrap(task);
  task.add<SpringSelf>({forces_file, "spring_self", 0, ATOM_FORCE, sums(1), {origins, Access::read}}, [&](auto& p) {
    task.store_value(stiffness, p.stiffness);
    p.axes = axes;
  });
}

}  // namespace mdaccel::ops
