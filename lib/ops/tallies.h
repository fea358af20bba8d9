// These functions add reductions over per-atom energy and stress to a task; see kernels/ops/tallies.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/tallies.cl"

inline constexpr char tallies_file[] = "kernels/ops/tallies.cl";

/// Holds, for each part of the energy and the stress, the group bits of the atoms for which it counts; 0 for none.
struct TallyParts {
  int potential_energy = 0;
  int kinetic_energy = 0;
  int virial = 0;
  int momentum_flux = 0;
};

/// Adds a term's ForceTerm::atom_tallies to each atom's tally, which starts at 0 in each task.
inline void add_tallies(Task& task, const Buffer& tallies) {
  task.add({tallies_file, "add_tallies", 0, 0, {}, &tallies});
}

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

/// Keeps the chosen parts of each atom's tally, and adds the kinetic ones. Multiplied by mass and velocity squared,
/// `mass_unit` gives an energy (LAMMPS's mvv2e).
inline void mix_tallies(Task& task, const TallyParts& parts, double mass_unit) {
  task.add<MixTallies>({tallies_file, "mix_tallies", ATOM_VELOCITY | ATOM_MASS | ATOM_GROUPS}, [&](auto& p) {
    p.mass_unit = mass_unit;
    p.potential_groups = parts.potential_energy;
    p.kinetic_groups = parts.kinetic_energy;
    p.virial_groups = parts.virial;
    p.momentum_flux_groups = parts.momentum_flux;
  });
}

/// Finds the sum or the maximum of `factor` times one column of the tally. `transform` is TALLY_PLAIN, TALLY_SQUARED or
/// TALLY_ABSOLUTE, and applies to each atom's value.
inline void reduce_tally(Task& task, int column, double factor, int transform, bool finds_maximum) {
  task.add<ReduceTally>({tallies_file, "reduce_tally", 0, 0, {1, finds_maximum}}, [&](auto& p) {
    p.factor = factor;
    p.column = column;
    p.transform = transform;
  });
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
