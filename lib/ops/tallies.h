// These functions add reductions over per-atom energy and stress to a task; see kernels/ops/tallies.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/tallies.cl"

inline constexpr char tallies_file[] = "kernels/ops/tallies.cl";

/// Sums the virial that the task's earlier operations have added to the atoms' tallies.
inline void sum_virial(Task& task) { task.add({tallies_file, "sum_virial", 0, 0, sums(6)}); }
/// Adds that virial to `tallies`, which has TALLY_COUNT accums for each atom in the host's order.
inline void keep_virial(Task& task, AtomArray& tallies) {
  task.add({tallies_file, "keep_virial", 0, 0, {}, {tallies, Access::modify}});
}
/// Sets such an array to 0.
inline void clear_tallies(Task& task, AtomArray& tallies) {
  task.add({tallies_file, "clear_tallies", 0, 0, {}, {tallies, Access::overwrite}});
}

/// Sums the three components of the heat flux times volume, then those of its convective part. `stress` is
/// xx, yy, zz, xy, xz, yz, yx, zx, zy, and gives energies when it is multiplied by `stress_unit`.
inline void sum_heat_flux(Task& task, const Value& energy, const std::array<Value, 9>& stress, double stress_unit) {
  task.add<SumHeatFlux>({tallies_file, "sum_heat_flux", ATOM_VELOCITY, 0, sums(6)}, [&](auto& p) {
    task.store_value(energy, p.energy);
    for (int k = 0; k < 9; ++k) task.store_value(stress[k], p.stress[k]);
    p.stress_unit = stress_unit;
  });
}

}  // namespace mdaccel::ops
