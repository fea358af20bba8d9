// See kernels/ops/tallies.cl.
#pragma once

#include "kernels/ops/records.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/tallies.cl"

inline constexpr char tallies_file[] = "kernels/ops/tallies.cl";

/// The group bits of the atoms for which each part counts; 0 for none.
struct TallyParts {
  int potential_energy = 0;
  int kinetic_energy = 0;
  int virial = 0;
  int momentum_flux = 0;
};

inline void add_tallies(Task& task, const Buffer& tallies) {
  task.add({tallies_file, "add_tallies", 0, 0, {}, &tallies});
}

/// Times mass and velocity squared, `mass_unit` is an energy.
inline void mix_tallies(Task& task, const TallyParts& parts, double mass_unit) {
  task.add<MixTallies>({tallies_file, "mix_tallies", ATOM_VELOCITY | ATOM_MASS | ATOM_GROUPS}, [&](auto& p) {
    p.mass_unit = mass_unit;
    p.potential_groups = parts.potential_energy;
    p.kinetic_groups = parts.kinetic_energy;
    p.virial_groups = parts.virial;
    p.momentum_flux_groups = parts.momentum_flux;
  });
}

inline void reduce_tally(Task& task, int column, double factor, int transform, bool finds_maximum) {
  task.add<ReduceTally>({tallies_file, "reduce_tally", 0, 0, {1, finds_maximum}}, [&](auto& p) {
    p.factor = factor;
    p.column = column;
    p.transform = transform;
  });
}

inline void sum_heat_flux(Task& task) { task.add({tallies_file, "sum_heat_flux", ATOM_VELOCITY, 0, sums(6)}); }

}  // namespace mdaccel::ops
