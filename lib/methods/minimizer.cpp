#include "lib/methods/minimizer.h"

#include <utility>

#include "lib/ops/descent.h"

namespace mdaccel {

double Minimizer::summed_energy() const {
  double energy = 0;
  for (const SumInput& input : system_.energy_inputs(0))
    energy += input.launch != nullptr ? input.launch->result(input.first) : 0;
  return system_.context().ranks().sum_of(energy);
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
