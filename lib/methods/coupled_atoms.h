// What the thermostats and barostats that advance on the device share. They need doubles for their sums.
#pragma once

#include <functional>

#include "kernels/methods/couplings.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Says which atoms a thermostat or barostat measures, and which it changes. The bits 0 stand for all atoms.
struct CoupledAtoms {
  int groups = 0;
  int measured_groups = 0;
  /// This marks the part of each velocity that is not thermal.
  std::function<void(Task&)> add_bias = [](Task&) {};
  /// This records the work that finds the bias anew.
  std::function<void(System&)> renew_bias = [](System&) {};
  /// This is set if that work also leaves the measured atoms' sum of m v^2 over the thermal velocities.
  BlockSums* thermal_motion = nullptr;
  /// This says whether `add_bias` adds anything.
  bool has_bias = false;

  /// Returns whether some measured atoms may lie outside `groups`.
  bool has_still_atoms() const { return groups != 0 && groups != measured_groups; }
  /// Records a task on the thermal velocities of the measured atoms.
  template <typename Describe>
  ReductionResult measure(System& system, const Describe& describe) const {
    renew_bias(system);
    return run(system, measured_groups, describe);
  }
  /// Records a task on the thermal velocities of the atoms that are changed.
  template <typename Describe>
  void change(System& system, const Describe& describe) const {
    run(system, groups, describe);
  }

 private:
  template <typename Describe>
  ReductionResult run(System& system, int bits, const Describe& describe) const {
    return system.run(bits, [&](Task& task) {
      add_bias(task);
      describe(task);
    });
  }
};

/// An operation that takes the virial has inputs for so many force terms.
constexpr std::size_t most_virial_inputs = MOST_SUM_INPUTS - 1;

/// Gives an operation the virial of the present step's forces, behind the sums that it has so far.
inline void take_virial(const System& system, ScalarOperation& reader) {
  for (const SumInput& input : system.virial_inputs(reader.sum_count())) reader.inputs.push_back(input);
}

}  // namespace mdaccel
