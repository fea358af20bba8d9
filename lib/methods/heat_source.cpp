#include "lib/methods/heat_source.h"

#include <array>

#include "lib/core/error.h"
#include "lib/ops/heat.h"

namespace mdaccel {

void HeatSource::add_heat(int group_bits, const std::function<void(Task&)>& select, const Settings& settings,
                          SolvedBy solver) {
  const ops::HeatMoves moves = settings.moves_atoms != 0 ? ops::HeatMoves::yes : ops::HeatMoves::no;
  const ReductionResult sums = system_.run(group_bits, [&](Task& task) {
    select(task);
    ops::sum_reservoir(task, moves);
  });
  const ops::HeatingSource heating = solver == SolvedBy::device ? ops::HeatingSource(solve_on_device(sums, settings))
                                                                : ops::HeatingSource(solve_on_host(sums, settings));
  system_.run(group_bits, [&](Task& task) {
    select(task);
    ops::add_heat(task, heating, moves);
  });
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
