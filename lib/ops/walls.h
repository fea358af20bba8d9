// These functions add flat walls to a task; see kernels/ops/walls.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/walls.cl"

inline constexpr char walls_file[] = "kernels/ops/walls.cl";

/// Describes a flat wall across `axis` at the coordinate `place`, in the host's length units.
struct Wall {
  int axis;
  bool is_above_atoms;
  double place;
};

/// Names the energy at a distance r from a wall. Each is 0 from the cutoff on, and the first two are shifted to meet
/// that.
///   lj93:      E = epsilon [(2/15) (sigma / r)^9 - (sigma / r)^3]
///   lj126:     E = 4 epsilon [(sigma / r)^12 - (sigma / r)^6]
///   harmonic:  E = epsilon (r - cutoff)^2
enum class WallPotential { lj93, lj126, harmonic };

/// Fills in the members that the parameters of all walls have.
template <typename Parameters>
void store_wall(const Task& task, const Wall& wall, Parameters& p) {
  task.store_place(wall.place, p.place);
  p.axis = wall.axis;
  p.inward = wall.is_above_atoms ? -1 : 1;
}

/// Reflects the atoms that have crossed the wall, as fix wall/reflect does.
inline void reflect(Task& task, const Wall& wall) {
  task.add<Reflect>({walls_file, "reflect", 0, ATOM_POSITION | ATOM_VELOCITY},
                    [&](auto& p) { store_wall(task, wall, p); });
}

/// Adds the wall's force, and sums the energy, then the force on the wall. An atom on or behind the wall is a fault.
inline void repel(Task& task, const Wall& wall, WallPotential potential, double epsilon, double sigma, double cutoff) {
  task.may_raise_faults();
  task.add<Repel>({walls_file, "repel", ATOM_POSITION, ATOM_FORCE, sums(2)}, [&](auto& p) {
    store_wall(task, wall, p);
    p.cutoff = cutoff;
    if (potential == WallPotential::harmonic) {
      p.stiffness = epsilon;
      return;
    }
    const bool is_93 = potential == WallPotential::lj93;
    const double repulsion = is_93 ? 2 * epsilon / 15 : 4 * epsilon;
    const double attraction = is_93 ? epsilon : 4 * epsilon;
    p.sigma = sigma;
    p.repulsion = repulsion;
    p.attraction = attraction;
    p.attraction_power = is_93 ? 3 : 6;
    p.energy_shift =
        (repulsion * std::pow(sigma / cutoff, 6) - attraction) * std::pow(sigma / cutoff, p.attraction_power);
  });
}

/// Does the same for a Morse wall, which is shifted to 0 at the cutoff.
///   E = D0 [exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))]
inline void repel_morse(Task& task, const Wall& wall, double depth, double alpha, double minimum, double cutoff) {
  task.may_raise_faults();
  task.add<RepelMorse>({walls_file, "repel_morse", ATOM_POSITION, ATOM_FORCE, sums(2)}, [&](auto& p) {
    store_wall(task, wall, p);
    const double decay = std::exp(alpha * (minimum - cutoff));
    p.cutoff = cutoff;
    p.depth = depth;
    p.alpha = alpha;
    p.minimum = minimum;
    p.energy_shift = depth * decay * (decay - 2);
  });
}

/// Does the same for Steele's 10-4-3 wall, which is shifted too, but which an atom may pass.
///   E = 2 pi epsilon [(2/5) (sigma / r)^10 - (sigma / r)^4 - sqrt(2) sigma^3 / (3 (r + 0.61 sigma / sqrt(2))^3)]
inline void repel_steele(Task& task, const Wall& wall, double epsilon, double sigma, double cutoff) {
  task.add<RepelSteele>({walls_file, "repel_steele", ATOM_POSITION, ATOM_FORCE, sums(2)}, [&](auto& p) {
    store_wall(task, wall, p);
    const double strength = 2 * M_PI * epsilon;
    const double bulk_weight = M_SQRT2 / 3;
    const double bulk_offset = 0.61 * sigma / M_SQRT2;
    p.cutoff = cutoff;
    p.sigma = sigma;
    p.strength = strength;
    p.bulk_weight = bulk_weight;
    p.bulk_offset = bulk_offset;
    p.energy_shift = strength * (0.4 * std::pow(sigma / cutoff, 10) - std::pow(sigma / cutoff, 4) -
                                 bulk_weight * std::pow(sigma / (cutoff + bulk_offset), 3));
  });
}

}  // namespace mdaccel::ops
