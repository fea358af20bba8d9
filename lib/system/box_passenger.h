#pragma once

#include <optional>
#include <vector>

#include "lib/ops/task.h"
#include "lib/step/reduction_result.h"

namespace mdaccel {

/// Something other than the atoms derives from this if it must keep its fractional coordinates when the box changes, as
/// the centers of rigid bodies do. Both calls record work, which depends on no task of the fix that changes the box.
class BoxPassenger {
 public:
  /// Follows the BoxChanges that operations on scalars leave at these places, of which there may be two.
  virtual void follow_box(const std::vector<ScalarPlace>& changes) = 0;
  /// Follows a change that the host has made.
  virtual void follow_box(const Box& from, const Box& to) = 0;

  /// This is its part of the virial, as it last tallied that. LAMMPS starts that part anew before the forces of a step.
  std::optional<ReductionResult> virial;

 protected:
  ~BoxPassenger() = default;
};

}  // namespace mdaccel
