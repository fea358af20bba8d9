#include "lib/step/kept_sums.h"

#include <array>

namespace mdaccel {
namespace {

#include "kernels/step/kept_sums.cl"

constexpr const char* kept_sums_file = "kernels/step/kept_sums.cl";
using KeptDoubles = KeptValues<double, double, double>;

}  // namespace

KeptSums::KeptSums(StepProgram& program)
    : program_(program), scalars_(program.context().status(), sizeof(KeptDoubles)) {}

ScalarPlace KeptSums::keep(const ReductionResult& sums) {
  Context& context = program_.context();
  const ScalarPlace place{scalars_.offset()};
  const SumInput input = sums.as_input(0);
  const KernelParams parameters = context.format().params<KeepSums>([&](auto& p) { p.count = input.count; });
  program_.add({kept_sums_file, "keep_sums", "KeptValues", &scalars_, parameters, {place}, {input}});
  return place;
}

RunningTotal::RunningTotal(StepProgram& program)
    : program_(program), scalars_(program.context().status(), sizeof(KeptDoubles)) {
  clear();
}

void RunningTotal::clear() {
  const KeptDoubles zeros{};
  scalars_.write(&zeros, sizeof(zeros));
}

void RunningTotal::add(const ReductionResult& sum) {
  program_.add(
      {kept_sums_file, "add_to_total", "KeptValues", &scalars_, {}, {}, {sum.as_input(0)}, 1, SumsOver::this_rank});
}

RunningTotal::Reading RunningTotal::take() {
  const auto reading_of = [](const auto& values) {
    return Reading{values[0], values[2] != 0 ? std::optional<double>(values[1]) : std::nullopt};
  };
  Reading reading = program_.context().format().precision == Precision::single
                        ? reading_of(scalars_.read_own<std::array<float, 3>>())
                        : reading_of(scalars_.read_own<std::array<double, 3>>());
  clear();
  // A rank on standby has added zeros.
  if (program_.context().ranks().as_driver_has(reading.last.has_value())) reading.last = reading.last.value_or(0);
  return reading;
}

}  // namespace mdaccel
