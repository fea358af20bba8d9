// The kinetic part of the per-atom stress.
#pragma once

#include <functional>

#include "lib/ops/values/sources.h"
#include "lib/output/atom_columns.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Holds each atom's velocity less a temperature's bias, so that one task can read those of several temperatures.
class ThermalVelocities {
 public:
  explicit ThermalVelocities(System& system) : system_(system), columns_(system.program(), system.atoms(), 3) {}

  /// Records the task that finds them for some groups, or for all atoms with 0. `add_bias` adds the bias's operations.
  void find(int group_bits, const std::function<void(Task&)>& add_bias) {
    system_.run(group_bits, [&](Task& task) {
      add_bias(task);
      const Value3 thermal = values::thermal_velocity();
      for (int axis = 0; axis < 3; ++axis) task.store(thermal[axis], {columns_.field(), Access::overwrite}, 3, axis);
    });
  }
  Value3 values() { return {columns_.value(0), columns_.value(1), columns_.value(2)}; }

 private:
  System& system_;
  AtomColumns columns_;
};

/// Returns a column of m v v, in the order of TallyKind. Multiplied by mass and velocity squared, `mass_unit` gives an
/// energy (LAMMPS's mvv2e).
inline Value momentum_flux(const Value3& v, int column, double mass_unit) {
  constexpr int first_axis[] = {0, 1, 2, 0, 0, 1, 1, 2, 2};
  constexpr int second_axis[] = {0, 1, 2, 1, 2, 2, 0, 0, 1};
  return mass_unit * values::mass() * v[first_axis[column]] * v[second_axis[column]];
}

}  // namespace mdaccel
