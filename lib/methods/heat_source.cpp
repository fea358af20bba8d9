#include "lib/methods/heat_source.h"

#include <array>

#include "lib/core/error.h"
#include "lib/ops/heat.h"

namespace mdaccel {

namespace {

ops::HeatMoves moves_of(const HeatSource::Addition& addition) {
  return addition.settings.moves_atoms != 0 ? ops::HeatMoves::yes : ops::HeatMoves::no;
}

ReductionResult sum_reservoir_of(const HeatSource::Addition& addition, System& system) {
  return system.run(addition.group_bits, [&](Task& task) {
    addition.select(task);
    ops::sum_reservoir(task, moves_of(addition));
  });
}

void heat_reservoir_of(const HeatSource::Addition& addition, const ops::HeatingSource& heating, System& system) {
  system.run(addition.group_bits, [&](Task& task) {
    addition.select(task);
    ops::add_heat(task, heating, moves_of(addition));
  });
}

}  // namespace

void HeatSource::add_heat(const Addition& addition, SolvedBy solver) {
  const ReductionResult sums = sum_reservoir_of(addition, system_);
  const ops::HeatingSource heating = solver == SolvedBy::device
                                         ? ops::HeatingSource(solve_on_device(sums, addition.settings))
                                         : ops::HeatingSource(solve_on_host(sums, addition.settings));
  heat_reservoir_of(addition, heating, system_);
}

void HeatSource::add_heat_after(HeatSource& earlier, const Addition& first, const Addition& second) {
  check_order(moves_of(first) == ops::HeatMoves::no && moves_of(second) == ops::HeatMoves::no,
              "heat that moves atoms is added by one source at a time");
  const auto select_shared = [&](Task& task) {
    if (second.group_bits != 0) ops::select_groups(task, second.group_bits);
    first.select(task);
    second.select(task);
  };
  const ReductionResult of_first = sum_reservoir_of(first, system_);
  const ReductionResult of_second = sum_reservoir_of(second, system_);
  const ReductionResult of_shared = sum_reservoir_of({first.group_bits, select_shared, second.settings}, system_);
  const ScalarPlace first_place = earlier.solve_on_device(of_first, first.settings);
  const KernelParams parameters = system_.context().format().params<FindLaterHeating>([&](auto& p) {
    std::memcpy(&p.earlier, &first.settings, sizeof(p.earlier));
    std::memcpy(&p.own, &second.settings, sizeof(p.own));
  });
  const ScalarPlace place{scalars_.offset()};
  system_.program().add({"kernels/methods/heat.cl",
                         "find_later_heating",
                         "Heating",
                         &scalars_,
                         parameters,
                         {place},
                         {of_first.as_input(0), of_second.as_input(HEAT_FORCE), of_shared.as_input(2 * HEAT_FORCE)}});
  scale_on_host_.reset();
  heat_reservoir_of(first, first_place, system_);
  heat_reservoir_of(second, place, system_);
}

ScalarPlace HeatSource::solve_on_device(const ReductionResult& sums, const Settings& settings) {
  check_order(system_.context().format().precision != Precision::single, "scalars advance only in doubles");
  const KernelParams parameters =
      system_.context().format().params<FindHeating>([&](auto& p) { std::memcpy(&p, &settings, sizeof(p)); });
  const ScalarPlace place{scalars_.offset()};
  system_.program().add(
      {"kernels/methods/heat.cl", "find_heating", "Heating", &scalars_, parameters, {place}, {sums.as_input(0)}});
  scale_on_host_.reset();
  return place;
}

HeatSource::Record HeatSource::solve_on_host(const ReductionResult& sums, const Settings& settings) {
  std::array<double, HEAT_SUMS> values{};
  for (int k = 0; k < (settings.moves_atoms != 0 ? HEAT_SUMS : HEAT_FORCE); ++k) values[k] = sums[k];
  Record heating{};
  if (system_.context().is_rehearsing()) return heating;
  if (const int fault = solve_heating(&settings, values.data(), &heating); fault != FAULT_NONE) {
    // An earlier fault may be the cause.
    system_.check_faults();
    throw SharedError(Fault{fault, system_.context().status().step, {-1, -1}, heating.scale}.message());
  }
  scale_on_host_ = heating.scale;
  return heating;
}

double HeatSource::scale() { return scale_on_host_ ? *scale_on_host_ : scalars_.read<Record>().scale; }

}  // namespace mdaccel
