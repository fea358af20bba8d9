// These functions add electronic stopping to a task; see kernels/ops/baths/stopping.cl. All quantities are in the
// host's units.
#pragma once

#include <variant>

#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/stopping.cl"

inline constexpr char stopping_file[] = "kernels/ops/baths/stopping.cl";

/// Describes the friction of the electrons on fast atoms, whose strength S is interpolated linearly in the kinetic
/// energy E:
///   F = -S(E) v / |v|
struct StoppingTable {
  /// This has `entries` rising energies, and then as many values of S for each type.
  const Buffer& values;
  int entries;
  /// An atom below the first energy is not slowed, and one above the second is a fault.
  double lowest, highest;
  /// Multiplied by m v^2 / 2, this gives an energy (LAMMPS's mvv2e).
  double energy_unit;
};

/// Takes one neighbor list into account for select_fast_atoms. `lengths` has an int for each atom in the device's
/// order.
inline void count_neighbors(Task& task, const Buffer& lengths) {
  task.add({stopping_file, "count_neighbors", 0, 0, {}, &lengths});
}

/// Limits the rest of the task to the atoms that reach the table, and have `least_neighbors` in one of the lists.
inline void select_fast_atoms(Task& task, const StoppingTable& table, int least_neighbors) {
  task.may_raise_faults();
  task.add<SelectFastAtoms>({stopping_file, "select_fast_atoms", ATOM_VELOCITY | ATOM_MASS}, [&](auto& p) {
    p.energy_unit = table.energy_unit;
    p.lowest = table.lowest;
    p.highest = table.highest;
    p.least_neighbors = least_neighbors;
  });
}

/// Adds the friction on those atoms, and sums S |v| dt. The time step is a number, or lies in the Status.
inline void stop_by_electrons(Task& task, const StoppingTable& table,
                              const std::variant<double, ScalarPlace>& timestep) {
  task.add<StopByElectrons>(
      {stopping_file, "stop_by_electrons", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, sums(1), &table.values},
      [&](auto& p) {
        const auto* place = std::get_if<ScalarPlace>(&timestep);
        p.energy_unit = table.energy_unit;
        p.timestep = place != nullptr ? 0 : std::get<double>(timestep);
        p.offset = place != nullptr ? task.read_scalars(*place) : -1;
        p.entries = table.entries;
      });
}

}  // namespace mdaccel::ops
