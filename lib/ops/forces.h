// See kernels/ops/forces.cl.
#pragma once

#include <cstdint>

#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/forces.cl"

inline constexpr char forces_file[] = "kernels/ops/forces.cl";

/// `axes` has a bit for each, x lowest.
inline void set_force(Task& task, const Vec3& force, int axes) {
  task.add<SetForce>({forces_file, "set_force", 0, ATOM_FORCE}, [&](auto& p) {
    store(force, p.force);
    p.axes = axes;
  });
}

inline void add_force(Task& task, const Box& box, const Vec3& force) {
  unwrap(task, box);
  task.add<AddForce>({forces_file, "add_force", 0, ATOM_FORCE, sums(1)}, [&](auto& p) { store(force, p.force); });
}

inline void efield(Task& task, const Box& box, const Vec3& field) {
  unwrap(task, box);
  task.add<Efield>({forces_file, "efield", ATOM_CHARGE, ATOM_FORCE, sums(4)}, [&](auto& p) { store(field, p.field); });
}

inline void drag(Task& task, const Buffer& coefficient_of_type) {
  task.add({forces_file, "drag", ATOM_VELOCITY, ATOM_FORCE, {}, &coefficient_of_type});
}

inline void spring_self(Task& task, const Box& box, const Buffer& homes, double stiffness, int axes) {
  unwrap(task, box);
  task.add<SpringSelf>({forces_file, "spring_self", 0, ATOM_FORCE, sums(1), &homes}, [&](auto& p) {
    p.stiffness = stiffness;
    p.axes = axes;
  });
}

/// Friction and uniform noise that balance at one temperature.
struct LangevinBath {
  /// In velocity squared times mass.
  double thermal_energy;
  double damping_time;
  double timestep;
  /// Times force over mass, this is the acceleration.
  double acceleration_unit;
  /// Multiplies each type's friction.
  const Buffer& coupling_of_type;
  /// With the atom's ID, these choose the random numbers.
  int seed;
  std::int64_t count;
  /// No noise where the thermal velocity is exactly 0.
  bool spares_biased_axes;
};

inline void draw_noise(Task& task, const LangevinBath& bath) {
  task.add<DrawNoise>(
      {forces_file, "draw_noise", ATOM_VELOCITY | ATOM_MASS | ATOM_ID, 0, {}, &bath.coupling_of_type}, [&](auto& p) {
        // The variance must be 2 m kT / (damping time * timestep), and that of a unit range is 1/12.
        p.amplitude =
            std::sqrt(24 * bath.thermal_energy / (bath.damping_time * bath.timestep)) / bath.acceleration_unit;
        p.seed = bath.seed;
        p.count_low = static_cast<int>(bath.count);
        p.count_high = static_cast<int>(bath.count >> 32);
        p.spares_biased_axes = bath.spares_biased_axes;
      });
}

inline void sum_noise(Task& task, const LangevinBath& bath) {
  draw_noise(task, bath);
  task.add({forces_file, "sum_noise", 0, 0, sums(3)});
}

inline void langevin(Task& task, const LangevinBath& bath, const Vec3& mean_noise) {
  draw_noise(task, bath);
  task.add<Langevin>({forces_file, "langevin", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, {}, &bath.coupling_of_type},
                     [&](auto& p) {
                       p.friction = 1 / (bath.damping_time * bath.acceleration_unit);
                       store(mean_noise, p.mean_noise);
                     });
}

/// After langevin, stores the bath's force on each atom.
inline void keep_noise(Task& task, const Buffer& kept) { task.add({forces_file, "keep_noise", 0, 0, {}, &kept}); }

}  // namespace mdaccel::ops
