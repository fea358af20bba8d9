#pragma once

#include <memory>
#include <vector>

#include "lib/ops/scalar_batch.h"

namespace mdaccel {

class StepProgram;

/// Holds the sums and maxima of a task, in the order of its operations. Nothing is waited for until a value is read.
class ReductionResult {
 public:
  ReductionResult() = default;
  /// Makes a result whose values over all ranks are known already.
  explicit ReductionResult(std::vector<double> values) : over_ranks_(std::move(values)) {}
  /// Returns a value over all ranks. The ranks must make their first reading of a result together.
  double operator[](int index) const;
  /// Returns a value over this rank's atoms alone, without communication.
  double on_this_rank(int index) const;
  /// Returns the six values from `first` on, over all ranks.
  SymTensor tensor(int first) const {
    SymTensor result{};
    for (int k = 0; k < 6; ++k) result[k] = (*this)[first + k];
    return result;
  }
  /// Returns the last so many values as a result of their own.
  ReductionResult last(int count) const {
    ReductionResult part = *this;
    part.first_ += count_ - count;
    part.maxima_ >>= count_ - count;
    part.count_ = count;
    part.over_ranks_.clear();
    return part;
  }
  /// Returns all the sums as an input to an operation on scalars, which must be added before the next task.
  SumInput as_input(int target) const { return {launch_.get(), first_, count_, target, maxima_}; }
  /// Returns the sums of the task's launch, for StepProgram::fetch.
  BlockSums* launch() const { return launch_.get(); }

 private:
  friend class StepProgram;

  StepProgram* program_ = nullptr;
  std::shared_ptr<BlockSums> launch_;
  int first_ = 0;
  int count_ = 0;
  unsigned maxima_ = 0;
  mutable std::vector<double> over_ranks_;
};

}  // namespace mdaccel
