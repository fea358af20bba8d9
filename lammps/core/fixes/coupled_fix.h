#pragma once

#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/device_fix.h"
#include "lib/ops/motion.h"

namespace mdaccel::lammps {

/// This is the base of thermostats and barostats, whose CPU styles have a member `temperature`. The fix runs on the
/// device only if its computes do.
template <typename CpuStyle>
class CoupledFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    for (const Compute* compute : computes()) {
      if (compute == nullptr) continue;
      const bool keeps_bias = compute->tempbias != 0 && dynamic_cast<const DeviceTemperature*>(compute) == nullptr;
      if (keeps_bias || !survey.data_mask_on_device(*compute)) return std::string("compute ") + compute->style;
    }
    return "";
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    DataMask needed = FixOnDevice<CpuStyle>::data_mask(survey);
    for (const Compute* compute : computes()) {
      if (compute != nullptr) needed |= survey.of_compute(*compute);
    }
    return needed;
  }

  bool reads_pressure() const override { return computes()[1] != nullptr; }

 protected:
  /// Returns the computes that the fix invokes in mid-step. Either may be null.
  virtual std::array<const Compute*, 2> computes() const { return {this->temperature, nullptr}; }

  bool has_bias() const { return this->temperature != nullptr && this->temperature->tempbias != 0; }

  /// Invokes the temperature, or in a rehearsal stands in for that.
  void measure_temperature() {
    this->is_rehearsing() ? rehearse_compute(this->lmp, *this->temperature) : void(this->temperature->compute_scalar());
  }

  /// Queues a task on the group's thermal velocities.
  template <typename Describe>
  ReductionResult for_each_thermal_atom(const Describe& describe) {
    return this->for_each_atom([&](Task& task) {
      if (has_bias()) dynamic_cast<DeviceTemperature&>(*this->temperature).add_bias(task);
      describe(task);
    });
  }

  /// Multiplies the group's velocities by `factor`, apart from the temperature's bias.
  void scale_thermal_velocities(double factor) {
    if (!has_bias()) return this->system().group_reductions().scale_velocities(this->group_bits(), factor);
    for_each_thermal_atom([&](Task& task) { ops::scale_velocity(task, factor); });
  }

  double ramp(double start, double stop) const { return ramp_over_run(this->lmp, start, stop); }
};

/// This is the unsupported reason of a fix that changes the box if has_bodies_on_host holds.
constexpr const char* bodies_on_host = "carrying rigid bodies that are on the host";

/// Returns whether any of these fixes of rigid bodies, other than `carrier`, stays on the host.
inline bool has_bodies_on_host(const Fix& carrier, const std::vector<Fix*>& fixes, const DataMaskSurvey& survey) {
  return std::any_of(fixes.begin(), fixes.end(), [&](const Fix* fix) {
    const auto* on_device = dynamic_cast<const DeviceFix*>(fix);
    return fix != &carrier && (on_device == nullptr || !on_device->unsupported_reason(survey).empty());
  });
}

/// Calls `change_box`, which changes the host's box, and remaps the atoms of `group_bits` into the new box. The bits 0
/// stand for all atoms. A rehearsal leaves the box as it is.
template <typename Change>
void carry_atoms(LAMMPS* lmp, System& system, int group_bits, const Change& change_box) {
  const Box before = view_box(lmp);
  if (!system.context().is_rehearsing()) change_box();
  system.carry_passengers(before, view_box(lmp));
  system.run(group_bits, [&](Task& task) { ops::follow_box(task, before, view_box(lmp)); });
}

}  // namespace mdaccel::lammps
