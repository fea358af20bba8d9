#include "lib/methods/minimizer.h"

#include <utility>

#include "lib/ops/descent.h"

namespace mdaccel {

std::vector<SumInput> Minimizer::energy_inputs(int target) const {
  std::vector<SumInput> inputs;
  for (BlockSums* sums : system_.tallied_sums()) {
    inputs.push_back({sums, 0, 1, target});
    if (sums->columns() > TALLY_COUNT) inputs.push_back({sums, TALLY_COUNT, 1, target});
  }
  if (inputs.empty()) inputs.push_back({nullptr, 0, 1, target});
  return inputs;
}

double Minimizer::summed_energy() const {
  double energy = 0;
  for (const SumInput& input : energy_inputs(0))
    energy += input.launch != nullptr ? input.launch->result(input.first) : 0;
  return energy;
}

void Minimizer::decide(const char* function, const ReductionResult& sums, std::vector<SumInput> more) {
  more.push_back(sums.as_input(0));
  // The outputs need no naming, since those sums already keep the operation behind all earlier tasks.
  system_.program().add({"kernels/methods/minimizers.cl", function, state_type_, &scalars_, {}, {}, std::move(more)});
}

void Minimizer::sum_norms(Task& task) {
  ops::sum_force_squared(task);
  ops::find_largest_force(task);
}

}  // namespace mdaccel
