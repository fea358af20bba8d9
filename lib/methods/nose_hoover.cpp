#include "lib/methods/nose_hoover.h"

#include <cstddef>

#include "lib/ops/selection.h"
#include "lib/ops/sums.h"

namespace mdaccel {

void NoseHooverIntegrator::set_state(const NoseHooverState& state) {
  NoseHooverState whole = state;
  whole.has_still_atoms = atoms.has_still_atoms();
  whole.piston.temperature = state.target;
  scalars_.write(&whole, sizeof(whole));
  has_thermostat_ = state.has_thermostat != 0;
  has_barostat_ = state.has_barostat != 0;
  version_of_sums_.reset();
}

ScalarOperation NoseHooverIntegrator::operation(const char* function, KernelParams parameters,
                                                std::vector<ScalarPlace> outputs) const {
  return {"kernels/methods/nose_hoover.cl",
          function,
          "NoseHooverScalars",
          &scalars_,
          std::move(parameters),
          std::move(outputs)};
}

SumInput NoseHooverIntegrator::sum_over_measured_and_moved(void (*sum)(Task&)) {
  const auto sum_both = [&](Task& task) {
    sum(task);
    if (!atoms.has_still_atoms()) return;
    ops::select_groups(task, atoms.groups);
    sum(task);
  };
  return atoms.measure(system_, sum_both).as_input(0);
}

void NoseHooverIntegrator::pass_virial_of_bodies(const char* function) {
  ScalarOperation reader = operation(function, {}, {});
  for (const BoxPassenger* passenger : system_.box_passengers) {
    if (passenger->virial) reader.inputs.push_back(passenger->virial->as_input(0));
  }
  if (!reader.inputs.empty()) system_.program().add(std::move(reader));
}

void NoseHooverIntegrator::initial_integrate(const Progress& progress) {
  const ScalarPlace factor = place(offsetof(NoseHooverState, initial_factor));
  const ScalarPlace map = place(offsetof(NoseHooverState, velocity_map));
  const ScalarPlace before_drift = place(offsetof(NoseHooverState, changes[0]));
  const ScalarPlace after_drift = place(offsetof(NoseHooverState, changes[1]));
  // The thermostat goes by its own record of the temperature, but the pressure must see what other fixes have done.
  const bool needs_sums = has_barostat_ && version_of_sums_ != system_.group_reductions().version();
  Context& context = system_.context();
  const NumberFormat& format = context.format();
  const KernelParams of_chains = format.params<StartChains>([&](auto& p) {
    progress.store(context.status(), p.run);
    p.has_sums = needs_sums;
  });
  ScalarOperation chains = operation("start_chains", of_chains, {factor});
  chains.threads = 2;
  if (needs_sums) chains.inputs.push_back(sum_over_measured_and_moved(ops::sum_kinetic_tensor));
  system_.program().add(std::move(chains));
  if (has_barostat_) {
    pass_virial_of_bodies("replace_virial_of_bodies");
    const KernelParams of_piston =
        format.params<StartPiston>([&](auto& p) { progress.store(context.status(), p.run); });
    system_.program().add(
        operation("start_piston", of_piston, {map, before_drift, after_drift, ScalarPlace::of_box()}));
    system_.carry_passengers(std::vector{before_drift, after_drift});
  }

  atoms.change(system_, [&](Task& task) {
    if (has_thermostat_) ops::scale_velocity(task, factor);
    if (has_barostat_) ops::map_velocity(task, map);
    ops::kick(task, integration.half_kick);
  });
  if (has_barostat_) system_.run(dilated_groups, [&](Task& task) { ops::follow_box(task, before_drift); });
  system_.run(atoms.groups, [&](Task& task) { ops::drift(task, integration.timestep); });
  if (has_barostat_) system_.run(dilated_groups, [&](Task& task) { ops::follow_box(task, after_drift); });
}

// A thermostat needs only the trace of the kinetic tensor. Where that takes no task of its own, the kick is best left
// to the pair loop. After tallies the host may have looked at the forces, which a rehearsal does not foresee.
SumInput NoseHooverIntegrator::kick_and_sum_kinetic_energy() {
  const Integration kick{integration.timestep, integration.half_kick, atoms.groups};
  const bool may_fuse = system_.tallied_sums().empty();
  if (may_fuse && !atoms.has_bias && atoms.groups == atoms.measured_groups &&
      system_.integrate_in_pair_loop(kick, Half::final, &kinetic_sums_))
    return {&kinetic_sums_, 0, 1, 0};
  const bool comes_with_bias = atoms.thermal_motion != nullptr && !atoms.has_still_atoms();
  if (!may_fuse || !comes_with_bias || !system_.integrate_in_pair_loop(kick, Half::final, nullptr))
    system_.run(atoms.groups, [&](Task& task) { ops::kick(task, integration.half_kick); });
  if (!comes_with_bias) return sum_over_measured_and_moved(ops::sum_kinetic_trace);
  atoms.renew_bias(system_);
  return {atoms.thermal_motion, 0, 1, 0};
}

void NoseHooverIntegrator::final_integrate() {
  ScalarOperation temperature = operation(has_barostat_ ? "take_temperature" : "take_temperature_from_trace", {}, {});
  if (has_barostat_) {
    system_.run(atoms.groups, [&](Task& task) { ops::kick(task, integration.half_kick); });
    atoms.change(system_, [&](Task& task) { ops::map_velocity(task, place(offsetof(NoseHooverState, velocity_map))); });
  }
  temperature.inputs.push_back(has_barostat_ ? sum_over_measured_and_moved(ops::sum_kinetic_tensor)
                                             : kick_and_sum_kinetic_energy());
  system_.program().add(std::move(temperature));
  if (has_barostat_) {
    ScalarOperation piston = operation("finish_piston", {}, {});
    take_virial(system_, piston);
    system_.program().add(std::move(piston));
    pass_virial_of_bodies("take_virial_of_bodies");
  }
  const ScalarPlace factor = place(offsetof(NoseHooverState, final_factor));
  ScalarOperation chains = operation("finish_chains", {}, {factor});
  chains.threads = 2;
  system_.program().add(std::move(chains));
  if (has_thermostat_) atoms.change(system_, [&](Task& task) { ops::scale_velocity(task, factor); });
  version_of_sums_ = system_.group_reductions().version();
}

}  // namespace mdaccel
