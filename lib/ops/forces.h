// These functions add external forces to a task; see kernels/ops/forces.cl. All quantities are in the host's units.
#pragma once

#include <cstdint>

#include <string_view>

#include "lib/core/error.h"
#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/forces.cl"

inline constexpr char forces_file[] = "kernels/ops/forces.cl";

/// Replaces some components of the force, as fix setforce does. `axes` has a bit for each, x lowest.
inline void set_force(Task& task, const Vec3& force, int axes) {
  task.add<SetForce>({forces_file, "set_force", 0, ATOM_FORCE}, [&](auto& p) {
    store(force, p.force);
    p.axes = axes;
  });
}

/// Adds a uniform force F, as fix addforce does, and sums the energy -F.x at the unwrapped positions.
inline void add_force(Task& task, const Vec3& force) {
  unwrap(task);
  task.add<AddForce>({forces_file, "add_force", 0, ATOM_FORCE, sums(1)}, [&](auto& p) { store(force, p.force); });
}

/// Adds the force q E, with `field` in force per charge. It sums the energy -q E.x, then that force's three components.
inline void efield(Task& task, const Vec3& field) {
  unwrap(task);
  task.add<Efield>({forces_file, "efield", ATOM_CHARGE, ATOM_FORCE, sums(4)}, [&](auto& p) { store(field, p.field); });
}

/// Adds the force m a, with `acceleration` in force per mass.
inline void accelerate(Task& task, const Vec3& acceleration) {
  task.add<Accelerate>({forces_file, "accelerate", ATOM_MASS, ATOM_FORCE},
                       [&](auto& p) { store(acceleration, p.acceleration); });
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

/// Adds the force -K (x - x0) along `axes`, as fix spring/self does, and sums the energy. `origins` holds each atom's
/// unwrapped x0 as a coord3, in the host's order.
inline void spring_self(Task& task, AtomArray& origins, double stiffness, int axes) {
  unwrap(task);
  task.add<SpringSelf>({forces_file, "spring_self", 0, ATOM_FORCE, sums(1), {origins, Access::read}}, [&](auto& p) {
    p.stiffness = stiffness;
    p.axes = axes;
  });
}

/// Describes a Langevin thermostat, whose friction and random force balance at the temperature T:
///   F = F_c + F_f + F_r,  F_f = -(m / damp) v
/// Each component of F_r has the variance 2 m kT / (damp dt), and is uniform, not Gaussian. v is the thermal velocity.
/// Schneider and Stoll, Phys Rev B, 17, 1302 (1978).
/// Dunweg and Paul, Int J of Modern Physics C, 2, 817-27 (1991), for the uniform numbers.
struct LangevinBath {
  /// This is kT, in units of mass times velocity squared.
  double thermal_energy;
  double damping_time;
  double timestep;
  /// Multiplied by force over mass, this gives the acceleration (LAMMPS's ftm2v).
  double acceleration_unit;
  /// This holds a factor on 1 / damp for each type.
  const Buffer& coupling_of_type;
  /// With the atom's ID, these choose the random numbers.
  int seed;
  std::int64_t count;
  /// If this is set, a component whose thermal velocity is exactly 0 gets no random force.
  bool spares_biased_axes;
};

/// Draws each atom's random force for the task's later operations. The same bath always gives the same numbers.
inline void draw_noise(Task& task, const LangevinBath& bath) {
  task.add<DrawNoise>(
      {forces_file, "draw_noise", ATOM_VELOCITY | ATOM_MASS | ATOM_ID, 0, {}, &bath.coupling_of_type}, [&](auto& p) {
        // The variance must be 2 m kT / (damping time * timestep), and that of a unit range is 1/12.
        p.amplitude =
            std::sqrt(24 * bath.thermal_energy / (bath.damping_time * bath.timestep)) / bath.acceleration_unit;
        p.seed = bath.seed;
        const std::uint64_t at_turn_zero = static_cast<std::uint64_t>(bath.count) - task.context().status().turn;
        p.count_low = static_cast<unsigned>(at_turn_zero);
        p.count_high = static_cast<unsigned>(at_turn_zero >> 32);
        p.spares_biased_axes = bath.spares_biased_axes;
      });
}

/// Sums the three components of the random forces, without applying them.
inline void sum_noise(Task& task, const LangevinBath& bath) {
  draw_noise(task, bath);
  task.add({forces_file, "sum_noise", 0, 0, sums(3)});
}

/// Adds the friction and the random force, less `mean_noise`.
inline void langevin(Task& task, const LangevinBath& bath, const Vec3& mean_noise) {
  draw_noise(task, bath);
  task.add<Langevin>({forces_file, "langevin", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, {}, &bath.coupling_of_type},
                     [&](auto& p) {
                       p.friction = 1 / (bath.damping_time * bath.acceleration_unit);
                       store(mean_noise, p.mean_noise);
                     });
}

/// Stores the force that langevin has added earlier in the same task: three accums for each atom, in the host's order.
inline void keep_noise(Task& task, AtomArray& kept) {
  check_order(!task.operations().empty() && std::string_view(task.operations().back().function) == "langevin",
              "keep_noise follows langevin");
  task.add({forces_file, "keep_noise", 0, 0, {}, {kept, Access::overwrite}});
}

}  // namespace mdaccel::ops
