#include "lib/methods/relaxation.h"

#include <cstddef>

#include "lib/ops/sums.h"

namespace mdaccel {
namespace {

constexpr const char* relaxation_file = "kernels/methods/relaxation.cl";

}  // namespace

void TemperatureRelaxation::relax(const CoupledAtoms& atoms, const Settings& settings, const Progress& progress) {
  Context& context = system_.context();
  const KernelParams parameters = context.format().params<RelaxTemperature>([&](auto& p) {
    progress.store(context.status(), p.run);
    p.start = settings.start;
    p.stop = settings.stop;
    p.fraction = settings.fraction;
    p.window = settings.window;
  });
  const ScalarPlace factor = place(offsetof(Record, factor));
  const SumInput kinetic = atoms.measure(system_, ops::sum_kinetic_tensor).as_input(0);
  system_.program().add(
      {relaxation_file, "relax_temperature", "Rescaling", &scalars_, parameters, {factor}, {kinetic}});
  atoms.change(system_, [&](Task& task) { ops::scale_velocity(task, factor); });
}

void PressureRelaxation::relax(const CoupledAtoms& atoms, const Settings& settings, const Progress& progress) {
  Context& context = system_.context();
  const KernelParams parameters = context.format().params<RelaxPressure>([&](auto& p) {
    progress.store(context.status(), p.run);
    store(settings.start, p.start);
    store(settings.stop, p.stop);
    store(settings.compliance, p.compliance);
  });
  const ScalarPlace change = place(offsetof(Record, change));
  ScalarOperation operation{relaxation_file, "relax_pressure", "Dilation",
                            &scalars_,       parameters,       {change, ScalarPlace::of_box()}};
  operation.inputs.push_back(atoms.measure(system_, ops::sum_kinetic_tensor).as_input(0));
  take_virial(system_, operation);
  system_.program().add(std::move(operation));
  system_.carry_passengers(std::vector{change});
  system_.run(atoms.groups, [&](Task& task) { ops::follow_box(task, change); });
}

void BoxDeformation::deform(const Path& path, const Progress& progress, int axes, std::optional<int> groups) {
  const NumberFormat& format = system_.context().format();
  const KernelParams parameters = format.params<DeformBox>([&](auto& p) {
    progress.store(system_.context().status(), p.run);
    store_bounds(path.start, format, p.start);
    store_bounds(path.stop, format, p.stop);
    p.axes = axes;
  });
  system_.program().add(
      {relaxation_file, "deform_box", "BoxChange", &scalars_, parameters, {place(0), ScalarPlace::of_box()}});
  if (!groups) return;
  system_.carry_passengers(std::vector{place(0)});
  system_.run(*groups, [&](Task& task) { ops::follow_box(task, place(0)); });
}

}  // namespace mdaccel
