#include "lib/methods/rigid/body_thermostat.h"

#include <cstddef>

#include "lib/ops/motion.h"
#include "lib/ops/sums.h"

namespace mdaccel {

ScalarOperation BodyThermostat::operation(const char* function, KernelParams parameters) const {
  return {"kernels/methods/rigid/couplings.cl", function, "BodyCouplings", &scalars_, std::move(parameters), {}};
}

void BodyThermostat::take_motion(RigidBodies& bodies) {
  ScalarOperation motion = operation("take_body_motion");
  motion.inputs = {bodies.motion()};
  motion.scope = SumsOver::this_rank;
  system_.program().add(std::move(motion));
}

void BodyThermostat::advance_chains(RigidBodies& bodies, const Progress& progress) {
  Context& context = system_.context();
  take_motion(bodies);
  ScalarOperation chains =
      operation("advance_body_chains",
                context.format().params<AdvanceBodyChains>([&](auto& p) { progress.store(context.status(), p.run); }));
  chains.threads = BODY_CHAINS;
  chains.scope = SumsOver::this_rank;
  system_.program().add(std::move(chains));
}

void BodyThermostat::dilate(int groups, const std::function<void(ScalarPlace)>& place_atoms) {
  const ScalarPlace first = place(offsetof(BodyCouplingState, changes[0]));
  const ScalarPlace second = place(offsetof(BodyCouplingState, changes[1]));
  const ScalarPlace halfway = place(offsetof(BodyCouplingState, halfway));
  ScalarOperation box = operation("dilate_with_bodies");
  box.outputs = {first, second, halfway, ScalarPlace::of_box()};
  box.scope = SumsOver::this_rank;
  system_.program().add(std::move(box));
  system_.carry_passengers(std::vector{first, second});
  system_.run(groups, [&](Task& task) { ops::follow_box(task, first); });
  place_atoms(halfway);
  system_.run(groups, [&](Task& task) { ops::follow_box(task, second); });
}

ScalarOperation BodyThermostat::push(const std::optional<Vec3>& pressure, const Progress& progress) const {
  Context& context = system_.context();
  return operation("push_body_piston", context.format().params<PushBodyPiston>([&](auto& p) {
    progress.store(context.status(), p.run);
    store(pressure.value_or(Vec3{}), p.pressure);
    p.has_pressure = pressure.has_value();
  }));
}

void BodyThermostat::push_piston(RigidBodies& bodies, const CoupledAtoms& atoms, const Progress& progress) {
  ScalarOperation piston = push(std::nullopt, progress);
  piston.inputs.push_back(atoms.measure(system_, ops::sum_kinetic_tensor).as_input(0));
  take_virial(system_, piston);
  // The bodies' sums may be taken after the tasks, with the piston's launch, since no task changes them.
  take_motion(bodies);
  system_.program().add(std::move(piston));
}

void BodyThermostat::push_piston(RigidBodies& bodies, const Vec3& pressure, const Progress& progress) {
  take_motion(bodies);
  system_.program().add(push(pressure, progress));
}

}  // namespace mdaccel
