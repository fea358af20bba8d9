#include "lammps/core/computes/chunks/thermal_velocity.h"

#include "lammps/core/bind/device_compute.h"
#include "lammps/core/computes/renewed_bias.h"
#include "lib/ops/values/sources.h"

namespace mdaccel::lammps {

bool has_bias_on_device(const DataMaskSurvey& survey, const Compute* temperature) {
  return temperature == nullptr ||
         (dynamic_cast<const DeviceTemperature*>(temperature) != nullptr && survey.runs_on_device(*temperature));
}

Value3 thermal_velocity(LAMMPS* lmp, Sampler& sampler, Compute* temperature) {
  if (temperature == nullptr) return values::velocity();
  auto& source = dynamic_cast<DeviceTemperature&>(*temperature);
  const bigint step = lmp->update->ntimestep;
  if (source.measures_without_host()) {
    const auto* renewed = dynamic_cast<const RenewedBias*>(temperature);
    if (temperature->invoked_scalar != step && (renewed == nullptr || renewed->step_of_bias != step))
      source.renew_bias(sampler.system());
  } else if (sampler.is_rehearsing()) {
    rehearse_compute(lmp, *temperature);
  } else {
    sampler.catch_up();
    if (temperature->invoked_scalar != step) temperature->compute_scalar();
  }
  // All three components depend on this node, so a task finds the bias once.
  const Value has_bias(
      {"%0", {values::is_in_group(temperature->groupbit)}, 0, [&source](Task& task) { source.add_bias(task); }});
  return values::velocity() - Value3{Value({"%0 != 0 ? atom.bias.x : 0", {has_bias}}),
                                     Value({"%0 != 0 ? atom.bias.y : 0", {has_bias}}),
                                     Value({"%0 != 0 ? atom.bias.z : 0", {has_bias}})};
}

}  // namespace mdaccel::lammps
