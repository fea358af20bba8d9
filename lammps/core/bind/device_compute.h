// Computes that reduce on the device when the host's arrays are stale.
#pragma once

#include <optional>

#include "lammps/core/bind/data_mask_survey.h"
#include "lib/ops/task.h"

namespace mdaccel::lammps {

class DeviceCompute {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DeviceCompute() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// False with a setting that only the CPU style has.
  virtual bool can_run_on_device() const { return true; }
  /// What it needs on the host all the same.
  virtual DataMask data_mask(const DataMaskSurvey& /*survey*/) const { return {}; }
};

class DeviceTemperature : public DeviceCompute {
 public:
  /// Marks the part of each velocity that is not thermal, as of the last time that the temperature was computed.
  virtual void add_bias(Task& /*task*/) {}
};

/// Gives thermo output a temperature that sums on the device.
void replace_thermo_temperature(LAMMPS* lmp);

}  // namespace mdaccel::lammps
