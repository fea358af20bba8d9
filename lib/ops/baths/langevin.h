// These functions add a Langevin thermostat to a task; see kernels/ops/baths/langevin.cl. All quantities are in the
// host's units.
#pragma once

#include <optional>

#include "lib/ops/baths/noise.h"
#include "lib/ops/rotation.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/langevin.cl"

inline constexpr char langevin_file[] = "kernels/ops/baths/langevin.cl";

/// Describes a Langevin thermostat, whose friction and random force balance at the temperature T:
///   F = F_c + F_f + F_r,  F_f = -(m / damp) v
/// Each component of F_r has the variance 2 m kT / (damp dt). v is the thermal velocity.
/// Schneider and Stoll, Phys Rev B, 17, 1302 (1978).
/// Dunweg and Paul, Int J of Modern Physics C, 2, 817-27 (1991), for uniform in place of Gaussian numbers.
struct LangevinBath {
  /// This is kT, in units of mass times velocity squared.
  Value thermal_energy;
  double damping_time;
  double timestep;
  /// Multiplied by force over mass, this gives the acceleration (LAMMPS's ftm2v).
  double acceleration_unit;
  /// This holds a factor on 1 / damp for each type.
  const Buffer& coupling_of_type;
  NoiseSource source;
  /// If this is set, a component whose thermal velocity is exactly 0 gets no random force.
  bool spares_biased_axes;

  /// Returns the drag force on a unit mass at unit velocity.
  double friction() const { return 1 / (damping_time * acceleration_unit); }
  /// Returns the factor that turns random numbers into the forces on a unit mass.
  Value amplitude(Distribution distribution) const {
    const double inverse_variance = distribution == Distribution::uniform ? 12 : 1;
    return calculate("sqrt", 2 * inverse_variance * thermal_energy / (damping_time * timestep)) / acceleration_unit;
  }
};

/// Says where the sums of the random forces and their number lie, if their mean is to be taken off.
using NoiseSums = std::optional<ScalarPlace>;

/// Draws each atom's random force for the task's later operations. The same bath always gives the same forces.
inline void draw_force(Task& task, const LangevinBath& bath, Distribution distribution) {
  draw(task, distribution, bath.source, NoiseStream::force);
  task.add<ScaleNoise>({langevin_file, "scale_noise", ATOM_VELOCITY | ATOM_MASS, 0, {}, &bath.coupling_of_type},
                       [&](auto& p) {
                         task.store_value(bath.amplitude(distribution), p.amplitude);
                         p.spares_biased_axes = bath.spares_biased_axes;
                       });
}

/// Adds the friction and the random force that has been drawn.
inline void langevin(Task& task, const LangevinBath& bath, const NoiseSums& noise_sums) {
  task.add<Langevin>({langevin_file, "langevin", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, {}, &bath.coupling_of_type},
                     [&](auto& p) {
                       p.friction = bath.friction();
                       p.sums_offset = noise_sums ? task.read_scalars(*noise_sums) : -1;
                     });
}

/// Stores the thermostat's force that the last operation has left: three accums for each atom, in the host's order.
inline void keep_noise(Task& task, AtomArray& kept) {
  task.add({langevin_file, "keep_noise", 0, 0, {}, {kept, Access::overwrite}});
}

/// Adds an operation that applies friction and noise to a rotation, `strength` times as fast as to the translation.
template <template <typename, typename, typename> class Parameters>
void langevin_torque(Task& task, const LangevinBath& bath, const char* function, unsigned arrays, double strength) {
  draw(task, Distribution::uniform, bath.source, NoiseStream::torque);
  task.add<Parameters>({langevin_file, function, arrays, ATOM_TORQUE, {}, &bath.coupling_of_type}, [&](auto& p) {
    p.friction = strength * bath.friction();
    task.store_value(std::sqrt(strength) * bath.amplitude(Distribution::uniform), p.amplitude);
  });
}

/// Adds the bath's torque on spheres. Stokes's law damps their rotation 10/3 times as fast as their translation.
inline void langevin_spheres(Task& task, const LangevinBath& bath) {
  langevin_torque<LangevinSphere>(task, bath, "langevin_sphere", sphere_arrays, 10.0 / 3);
}

/// Adds the bath's torque on ellipsoids, whose rotation is damped `strength` times as fast as their translation.
inline void langevin_ellipsoids(Task& task, const LangevinBath& bath, double strength) {
  langevin_torque<LangevinEllipsoid>(task, bath, "langevin_ellipsoid", ellipsoid_arrays, strength);
}

}  // namespace mdaccel::ops
