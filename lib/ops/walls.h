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

}  // namespace mdaccel::ops
