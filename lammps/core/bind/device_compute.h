// These are the interfaces of computes that reduce on the device when the host's arrays are stale.
#pragma once

#include <optional>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/session.h"
#include "lib/ops/task.h"

namespace mdaccel::lammps {

/// The survey sees a compute with a device version through this interface.
class DeviceCompute {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DeviceCompute() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns false if the compute has a setting that only the CPU style supports.
  virtual bool can_run_on_device() const { return true; }
  /// Returns false if the device lacks something that the compute reads in the run that is being planned.
  virtual bool can_run_with(const DataMaskSurvey& /*survey*/) const { return true; }
  /// Returns what the compute reads on the host even when it runs on the device.
  virtual DataMask data_mask(const DataMaskSurvey& /*survey*/) const { return {}; }
  /// Records the tasks of an invocation and waits for them, but changes nothing in the compute.
  virtual void rehearse(System& /*system*/) {}
};

/// Stands in for invoking a compute, in a rehearsal.
inline void rehearse_compute(LAMMPS* lmp, Compute& compute) {
  auto* on_device = dynamic_cast<DeviceCompute*>(&compute);
  System* system = system_if_host_is_stale(lmp);
  if (on_device != nullptr && system != nullptr && on_device->can_run_on_device()) on_device->rehearse(*system);
}

/// A thermostat removes a temperature compute's bias on the device through this interface.
class DeviceTemperature : public DeviceCompute {
 public:
  /// Marks the part of each velocity that is not thermal, as of the last time that the temperature was computed.
  virtual void add_bias(Task& /*task*/) {}
  /// Returns whether the temperature is just the sum of m v v over fixed degrees of freedom, with a bias that never
  /// changes.
  virtual bool is_plain_sum() const { return false; }
  /// Records the work that finds the bias anew, if it follows from the atoms. That comes before each measurement.
  virtual void renew_bias(System& /*system*/) {}
  /// Returns where that work leaves the sum of m v^2 over the thermal velocities, or null if it finds no such sum.
  virtual BlockSums* thermal_motion() { return nullptr; }
  /// Returns whether renew_bias, add_bias and a sum of m v v over fixed degrees of freedom are all that a measurement
  /// takes, so that a thermostat needs no wait.
  virtual bool measures_without_host() const { return is_plain_sum(); }
};

/// Gives thermo output a temperature that sums on the device.
void replace_thermo_temperature(LAMMPS* lmp);

}  // namespace mdaccel::lammps
