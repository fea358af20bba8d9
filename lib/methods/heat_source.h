#pragma once

#include <functional>
#include <optional>

#include "kernels/methods/heat.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Adds heat to a reservoir of atoms, or takes it away, as fix heat and fix ehex do; see kernels/methods/heat.h.
class HeatSource {
 public:
  using Settings = FindHeating<double, double, double>;
  /// Says who turns the sums into the factor. The device can with doubles for its sums, and the host must
  /// wait for them.
  enum class SolvedBy { device, host };

  explicit HeatSource(System& system) : system_(system) {}

  /// Describes one addition of heat to the atoms of `group_bits` that `select` leaves selected in a task.
  struct Addition {
    int group_bits;
    std::function<void(Task&)> select;
    Settings settings;
  };

  /// Records one addition.
  void add_heat(const Addition& addition, SolvedBy solver);
  /// Records the `first` addition for the `earlier` source and then the `second` for this one, in the launches of one.
  /// The device solves both, and neither may move atoms.
  void add_heat_after(HeatSource& earlier, const Addition& first, const Addition& second);
  /// Returns the factor on the velocities of the last addition, which must have been launched.
  double scale();

 private:
  using Record = Heating<double, double, double>;

  ScalarPlace solve_on_device(const ReductionResult& sums, const Settings& settings);
  Record solve_on_host(const ReductionResult& sums, const Settings& settings);

  System& system_;
  Scalars scalars_{system_.context().status(), sizeof(Record)};
  /// This is empty if the last factor is among the scalars.
  std::optional<double> scale_on_host_ = 1;
};

}  // namespace mdaccel
