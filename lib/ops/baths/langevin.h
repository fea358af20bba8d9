// These functions add a Langevin thermostat to a task; see kernels/ops/baths/langevin.cl. All quantities are in the
// host's units.
#pragma once

#include <cstdint>
#include <string_view>

#include "lib/core/error.h"
#include "lib/ops/motion.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/langevin.cl"

inline constexpr char langevin_file[] = "kernels/ops/baths/langevin.cl";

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
      {langevin_file, "draw_noise", ATOM_VELOCITY | ATOM_MASS | ATOM_ID, 0, {}, &bath.coupling_of_type}, [&](auto& p) {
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
  task.add({langevin_file, "sum_noise", 0, 0, sums(3)});
}

/// Adds the friction and the random force, less `mean_noise`.
inline void langevin(Task& task, const LangevinBath& bath, const Vec3& mean_noise) {
  draw_noise(task, bath);
  task.add<Langevin>({langevin_file, "langevin", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, {}, &bath.coupling_of_type},
                     [&](auto& p) {
                       p.friction = 1 / (bath.damping_time * bath.acceleration_unit);
                       store(mean_noise, p.mean_noise);
                     });
}

/// Stores the force that langevin has added earlier in the same task: three accums for each atom, in the host's order.
inline void keep_noise(Task& task, AtomArray& kept) {
  check_order(!task.operations().empty() && std::string_view(task.operations().back().function) == "langevin",
              "keep_noise follows langevin");
  task.add({langevin_file, "keep_noise", 0, 0, {}, {kept, Access::overwrite}});
}

}  // namespace mdaccel::ops
