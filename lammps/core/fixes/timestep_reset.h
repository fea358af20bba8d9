#pragma once

#include <optional>

#include "fix_dt_reset.h"
#include "lammps/core/bind/device_fix.h"
#include "lib/methods/adaptive_timestep.h"

namespace mdaccel::lammps {

/// This is fix dt/reset. The device finds the longest time step that keeps every atom within Xmax and Emax. If fix nve
/// is all that uses it there, the device also keeps it, and LAMMPS learns of it whenever the host catches up. Telling
/// the other styles is inherited.
class TimestepReset : public FixOnDevice<LAMMPS_NS::FixDtReset> {
 public:
  using FixOnDevice::FixOnDevice;

  /// Returns the fix that keeps this run's time step on the device, or null if the host keeps that.
  static TimestepReset* keeper_in(LAMMPS* lmp, Session& session, const Placement& placement);
  /// Returns the device's time step for a kick or a drift, after any change that the host has made.
  const AdaptiveTimestep& on_device_timestep();

  bool can_rehearse() const override { return true; }
  void end_of_step() override;
  void fetch_sums() override;
  void take_results() override;

 private:
  bool plan_ahead(const Placement& placement) override;
  /// Records the search for the time step.
  ReductionResult find_timestep();
  /// Returns LAMMPS's time step and time.
  AdaptiveTimestep::Record host_clock() const;
  /// Gives LAMMPS this time step, and tells every style if that is a change.
  void set_timestep(double timestep);

  /// This is set for a run in which the device keeps the time step.
  std::optional<AdaptiveTimestep> adaptive_;
  /// This is the clock on which the host and the device last agreed.
  std::optional<AdaptiveTimestep::Record> agreed_;
  /// Otherwise this holds the present step's search.
  ReductionResult found_;
};

}  // namespace mdaccel::lammps
