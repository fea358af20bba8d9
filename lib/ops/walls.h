// These functions add flat walls to a task; see kernels/ops/walls.cl.
#pragma once

#include "kernels/ops/records.h"
#include "kernels/ops/walls/potentials.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/walls.cl"

inline constexpr char walls_file[] = "kernels/ops/walls.cl";

/// Describes a flat wall across `axis` at the coordinate `place`, in the host's length units.
struct Wall {
  int axis;
  bool is_above_atoms;
  Value place;
};

/// Holds a wall's style, which is one of the WALL_* codes, and its coefficients in the host's units. The formulas are
/// in kernels/ops/walls/potentials.h. For a Morse wall, epsilon is D0 and sigma is r0.
struct WallPotential {
  int style;
  double epsilon;
  double sigma;
  double cutoff;
  double alpha = 0;

  /// Returns the constant that LAMMPS takes from the energy. That of a colloid applies to the walls of regions only.
  double energy_shift() const {
    const auto power = [&](int n) { return std::pow(sigma / cutoff, n); };
    switch (style) {
      case WALL_LJ93:
        return epsilon * (2 * power(9) / 15 - power(3));
      case WALL_LJ126:
        return 4 * epsilon * (power(12) - power(6));
      case WALL_LJ1043:
        return 2 * M_PI * epsilon *
               (0.4 * power(10) - power(4) - M_SQRT2 / 3 * std::pow(sigma / (cutoff + 0.61 * sigma / M_SQRT2), 3));
      case WALL_MORSE:
        return epsilon * (std::exp(2 * alpha * (sigma - cutoff)) - 2 * std::exp(alpha * (sigma - cutoff)));
      case WALL_COLLOID:
        return epsilon * (power(6) / 7560 - 1.0 / 6) / std::pow(cutoff, 3);
      default:
        return 0;
    }
  }

  /// Fills in a WallCoefficients.
  template <typename Coefficients>
  void store(Coefficients& p) const {
    p.epsilon = epsilon;
    p.sigma = sigma;
    p.alpha = alpha;
    p.cutoff = cutoff;
    p.energy_shift = energy_shift();
    p.style = style;
  }
};

/// Describes a tabulated wall, whose `count` evenly spaced points are rows of `rows` from `first` on. A row holds the
/// energy, the force, and then their second derivatives times spacing^2 / 6, which are 0 for linear interpolation.
struct WallTable {
  const Buffer& rows;
  int first;
  int count;
  /// This is the distance of the first point from the wall.
  double start;
  double spacing;
  double cutoff;
  double energy_shift;
};

/// Fills in the members that the parameters of all walls have.
template <typename Parameters>
void store_wall(Task& task, const Wall& wall, Parameters& p) {
  task.store_value(wall.place, p.place);
  p.axis = wall.axis;
  p.inward = wall.is_above_atoms ? -1 : 1;
}

/// Reflects the atoms that have crossed the wall, as fix wall/reflect does.
inline void reflect(Task& task, const Wall& wall) {
  task.add<Reflect>({walls_file, "reflect", 0, ATOM_POSITION | ATOM_VELOCITY},
                    [&](auto& p) { store_wall(task, wall, p); });
}

/// Adds the wall's force and virial, and sums the energy, then the force on the wall. A particle that touches the wall
/// or lies behind it is a fault, except for WALL_LJ1043.
inline void repel(Task& task, const Wall& wall, const WallPotential& potential) {
  const auto fill = [&](auto& p) {
    store_wall(task, wall, p.wall);
    potential.store(p.wall.potential);
  };
  const auto operation = [](const char* function, unsigned reads = 0, unsigned writes = 0) {
    return Operation{walls_file, function, reads | ATOM_POSITION, writes | ATOM_FORCE, sums(2)};
  };
  if (potential.style == WALL_LJ1043) return task.add<RepelSteele>(operation("repel_steele"), fill);
  task.may_raise_faults();
  switch (potential.style) {
    case WALL_MORSE:
      return task.add<RepelMorse>(operation("repel_morse"), fill);
    case WALL_COLLOID:
      return task.add<RepelColloid>(operation("repel_colloid", ATOM_RADIUS), fill);
    case WALL_EES:
      return task.add<RepelEllipsoid>(operation("repel_ellipsoid", ATOM_ORIENTATION | ATOM_SEMIAXES, ATOM_TORQUE),
                                      fill);
    default:
      return task.add<Repel>(operation("repel"), fill);
  }
}

/// Does the same for a tabulated wall. An atom that is nearer than the table reaches is a fault too.
inline void repel_by_table(Task& task, const Wall& wall, const WallTable& table) {
  task.may_raise_faults();
  task.add<RepelByTable>({walls_file, "repel_by_table", ATOM_POSITION, ATOM_FORCE, sums(2), &table.rows}, [&](auto& p) {
    store_wall(task, wall, p);
    p.cutoff = table.cutoff;
    p.start = table.start;
    p.inverse_spacing = 1 / table.spacing;
    p.energy_shift = table.energy_shift;
    p.first = table.first;
    p.count = table.count;
  });
}

}  // namespace mdaccel::ops
