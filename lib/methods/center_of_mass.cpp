#include "lib/methods/center_of_mass.h"

#include <cstddef>

#include "lib/ops/forces.h"
#include "lib/ops/sums.h"
#include "lib/ops/values/sources.h"

namespace mdaccel {
namespace {

template <template <typename, typename, typename> class Parameters>
using InDoubles = Parameters<double, double, double>;

template <typename Parameters>
KernelParams as_kernel_params(const Parameters& parameters) {
  KernelParams bytes(sizeof(parameters));
  std::memcpy(bytes.data(), &parameters, sizeof(parameters));
  return bytes;
}

InDoubles<WeighedGroup> weighed(const MassiveGroup& group, System& system) {
  return {{group.origin[0], group.origin[1], group.origin[2]},
          system.context().format().length_unit,
          group.mass.value_or(-1)};
}

ReductionResult sum_moment_of(const MassiveGroup& group, System& system) {
  return system.run(group.bits, [&](Task& task) { ops::sum_mass_moment(task, group.origin); });
}

InDoubles<FindPull> spring_of(const CenterSpring::Settings& settings, System& system) {
  return {{weighed(settings.ends.front(), system), weighed(settings.ends.back(), system)},
          settings.stiffness,
          settings.rest_length,
          {settings.anchor[0], settings.anchor[1], settings.anchor[2]},
          settings.axes,
          settings.ends.size() > 1};
}

void sum_twice_kinetic_energy(Task& task) {
  task.reduce(values::mass() * dot(values::velocity(), values::velocity()), /*finds_maximum=*/false);
}

}  // namespace

template <template <typename, typename, typename> class State>
void SolvedMethod<State>::solve(const std::vector<ReductionResult>& sums, OnDevice on_device, const OnHost& on_host) {
  Context& context = system().context();
  is_on_device_ = context.format().precision != Precision::single;
  if (is_on_device_) {
    ScalarOperation operation{
        "kernels/methods/center_of_mass.cl", on_device.function, on_device.state_type, &this->scalars_,
        std::move(on_device.parameters),     {this->place(0)}};
    for (const ReductionResult& part : sums) operation.inputs.push_back(part.as_input(operation.sum_count()));
    return system().program().add(std::move(operation));
  }
  std::vector<double> numbers;
  for (const ReductionResult& part : sums) {
    for (int k = 0; k < part.as_input(0).count; ++k) numbers.push_back(part[k]);
  }
  on_host(numbers.data(), on_host_);
}

template <template <typename, typename, typename> class State>
Value SolvedMethod<State>::number_at(std::size_t member) const {
  if (is_on_device_) return values::scalar_at(this->place(0), static_cast<int>(member / sizeof(double)));
  double number = 0;
  std::memcpy(&number, reinterpret_cast<const std::byte*>(&on_host_) + member, sizeof(number));
  return number;
}

template <template <typename, typename, typename> class State>
Value3 SolvedMethod<State>::vector_at(std::size_t member) const {
  return {number_at(member), number_at(member + sizeof(double)), number_at(member + 2 * sizeof(double))};
}

std::vector<ReductionResult> CenterSpring::pull(const Settings& settings) {
  std::vector<ReductionResult> moments;
  moments.reserve(settings.ends.size());
  for (const MassiveGroup& end : settings.ends) moments.push_back(sum_moment_of(end, system()));
  solve(moments, {"find_pull", "SpringPull", as_kernel_params(spring_of(settings, system()))},
        [&](const double* sums, Record& state) { state = pull_for(settings, sums); });
  for (std::size_t k = 0; k < settings.ends.size(); ++k) {
    const Value3 share = vector_at(offsetof(Record, force_per_mass) + k * sizeof(Vec3));
    system().run(settings.ends[k].bits, [&](Task& task) { ops::accelerate(task, share); });
  }
  return moments;
}

CenterSpring::Record CenterSpring::pull_for(const Settings& settings, const double* sums) const {
  const InDoubles<FindPull> spring = spring_of(settings, system());
  Record found{};
  solve_pull(&spring, sums, &found);
  return found;
}

// Each pass changes the velocities as the last one has found, and makes the sums for the next in the same launch.
void MomentumRemoval::remove(const Settings& settings) {
  const auto pass = [&](const auto& describe) { return system().run(settings.group.bits, describe); };
  const InDoubles<FindDrift> drift{weighed(settings.group, system()), settings.axes, settings.stops_rotation};
  const ReductionResult motion = pass([&](Task& task) {
    ops::sum_momentum(task);
    sum_twice_kinetic_energy(task);
    task.reduce(values::mass(), /*finds_maximum=*/false);
    if (settings.stops_rotation) ops::sum_mass_moment(task, settings.group.origin);
  });
  solve({motion}, {"find_drift", "Standstill", as_kernel_params(drift)},
        [&](const double* sums, Record& state) { solve_drift(&drift, sums, &state); });
  if (settings.axes != 0) pass([&](Task& task) { ops::add_velocity(task, vector_at(offsetof(Record, velocity))); });

  if (settings.stops_rotation) {
    const InDoubles<FindSpin> spin{system().context().format().length_unit};
    const Value3 center = vector_at(offsetof(Record, center));
    solve({pass([&](Task& task) { ops::sum_rotation(task, center); })},
          {"find_spin", "Standstill", as_kernel_params(spin)},
          [&](const double* sums, Record& state) { solve_spin(&spin, sums, &state); });
    pass([&](Task& task) { ops::add_rotation(task, center, vector_at(offsetof(Record, omega))); });
  }

  if (!settings.keeps_energy) return;
  // What is left is measured, since the difference of two sums would be mere rounding if nearly all motion was removed.
  solve({pass(sum_twice_kinetic_energy)}, {"find_restoring_factor", "Standstill", {}},
        [](const double* sums, Record& state) { solve_restoring_factor(sums[0], &state); });
  pass([&](Task& task) { ops::scale_velocity(task, number_at(offsetof(Record, factor))); });
}

void CenterPlacement::recenter(const Settings& settings) {
  const InDoubles<FindRecentering> goal{weighed(settings.group, system()),
                                        {settings.target[0], settings.target[1], settings.target[2]},
                                        settings.axes,
                                        settings.fraction_axes};
  solve({sum_moment_of(settings.group, system())}, {"find_recentering", "Recentering", as_kernel_params(goal)},
        [&](const double* sums, Record& state) {
          const Box& box = system().packed().domain().box;
          const double bounds[] = {box.low[0],  box.low[1], box.low[2], box.high[0], box.high[1],
                                   box.high[2], box.xy,     box.xz,     box.yz};
          solve_recentering(&goal, sums, bounds, &state);
        });
  system().run(settings.shifted_groups, [&](Task& task) { ops::translate(task, vector_at(offsetof(Record, shift))); });
}

}  // namespace mdaccel
