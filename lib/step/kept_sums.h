// These classes keep sums over atoms in the Status, in every precision, so that the host need not wait for them.
#pragma once

#include <optional>

#include "lib/step/step_program.h"

namespace mdaccel {

/// Hands up to eight sums of one task on to later tasks.
class KeptSums {
 public:
  explicit KeptSums(StepProgram& program);

  /// Records the storing of the last task's sums over all ranks, and returns where they will lie, as accums.
  ScalarPlace keep(const ReductionResult& sums);

 private:
  StepProgram& program_;
  Scalars scalars_;
};

/// Adds up one number over many steps, for this rank alone.
class RunningTotal {
 public:
  explicit RunningTotal(StepProgram& program);

  /// Records the addition of the last task's only sum.
  void add(const ReductionResult& sum);
  /// Returns where the total lies, as an accum, for a kernel that adds to it by itself.
  ScalarPlace place() const { return {scalars_.offset()}; }

  /// Holds the total, and the last sum that `add` has put into it, if any.
  struct Reading {
    double total;
    std::optional<double> last;
  };
  /// Returns what has come together since the last call, and starts again at 0. All recorded work must have run.
  Reading take();

 private:
  void clear();

  StepProgram& program_;
  Scalars scalars_;
};

}  // namespace mdaccel
