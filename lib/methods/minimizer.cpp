#include "lib/methods/minimizer.h"

#include "lib/ops/descent.h"

namespace mdaccel {

ForceNorms force_norms(System& system) {
  const ReductionResult norms = system.run(0, [](Task& task) {
    ops::sum_force_squared(task);
    ops::find_largest_force(task);
  });
  return {norms[0], norms[1], norms[2]};
}

}  // namespace mdaccel
