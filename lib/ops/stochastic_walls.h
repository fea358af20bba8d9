// This function adds a wall of fix wall/reflect/stochastic to a task; see kernels/ops/walls/stochastic.cl.
#pragma once

#include "lib/ops/baths/noise.h"
#include "lib/ops/walls.h"

namespace mdaccel::ops {

#include "kernels/ops/walls/stochastic.cl"

/// Describes how a wall at the temperature T, which slides at the velocity u, gives back an atom. With theta = k_B T /
/// m, and Gaussian numbers g of unit variance, each component along the wall, and the speed across it, become
///   v' = u + (1 - alpha) (v - u) + sqrt(alpha (2 - alpha) theta) g
///   v'^2 = (sqrt(1 - alpha) |v| + sqrt(alpha theta) g_1)^2 + alpha theta g_2^2
/// Cercignani and Lampis, Trans Theory Stat Phys, 1, 2, 101 (1971).
/// A diffusive wall has alpha = 1. Maxwell's wall is diffusive for a share of the atoms, and mirrors the rest.
struct Scattering {
  /// This is k_B T, in units of mass times velocity squared.
  double thermal_energy;
  Vec3 velocity;
  /// These are the alphas of the three axes.
  Vec3 accommodation{1, 1, 1};
  double diffuse_share = 1;
  /// The atom then leaves against its old direction across the wall, even if that was already away from it.
  bool reverses_flight = false;
};

/// Scatters the atoms that have crossed the wall. Each of the six faces draws numbers of its own.
inline void reflect_at_random(Task& task, const Wall& wall, const Scattering& scattering, const NoiseSource& source) {
  task.add<ReflectAtRandom>(
      {"kernels/ops/walls/stochastic.cl", "reflect_at_random", ATOM_MASS | ATOM_ID, ATOM_POSITION | ATOM_VELOCITY},
      [&](auto& p) {
        store_wall(task, wall, p);
        store_key(task.context(), source,
                  static_cast<unsigned>(NoiseStream::first_wall) + 2 * wall.axis + wall.is_above_atoms, p.key);
        p.thermal_energy = scattering.thermal_energy;
        store(scattering.velocity, p.velocity);
        store(scattering.accommodation, p.accommodation);
        p.diffuse_share = scattering.diffuse_share;
        p.reverses_flight = scattering.reverses_flight;
      });
}

}  // namespace mdaccel::ops
