#pragma once

#include <memory>
#include <vector>

#include "lib/atoms/packed_atoms.h"
#include "lib/core/block_sums.h"
#include "lib/ops/task.h"

namespace mdaccel {

class TaskQueue;

/// Holds the sums and maxima of a task, in the order of its operations. Nothing is waited for until a value is read.
class ReductionResult {
 public:
  ReductionResult() = default;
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

 private:
  friend class TaskQueue;
  ReductionResult(TaskQueue* queue, std::shared_ptr<BlockSums> launch, int first, int count, unsigned maxima)
      : queue_(queue), launch_(std::move(launch)), first_(first), count_(count), maxima_(maxima) {}

  TaskQueue* queue_ = nullptr;
  std::shared_ptr<BlockSums> launch_;
  int first_ = 0;
  int count_ = 0;
  unsigned maxima_ = 0;
  mutable std::vector<double> over_ranks_;
};

/// Holds tasks back until something needs their results or touches the atoms, and then runs them as one kernel.
class TaskQueue {
 public:
  static constexpr std::size_t data_slots = 4;

  TaskQueue(Context& context, Atoms& atoms, PackedAtoms& packed);
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;

  /// Queues a task, and returns a handle on its reductions. Earlier tasks are launched first if it does not fit their
  /// kernel.
  ReductionResult push(const Task& task);
  /// Launches the queued tasks, without waiting for them.
  void flush();

 private:
  friend class ReductionResult;

  /// Collects the tasks that will run as one kernel.
  struct Batch {
    /// Appends a task, and returns false if the batch is then too much for one kernel.
    bool add(const Task& task);

    std::vector<const char*> files;
    /// This identifies the generated code, and is quicker to put together.
    std::string signature;
    /// A null function starts a task.
    std::vector<Operation> operations;
    KernelParams parameters;
    std::vector<const Buffer*> data;
    unsigned reads = 0;
    unsigned writes = 0;
    int columns = 0;
    unsigned maxima = 0;
  };

  /// Returns a BlockSums from the pool that no result refers to any more.
  std::shared_ptr<BlockSums> unused_sums();
  AtomArray& array_of(unsigned bit);
  geryon::Kernel& kernel_for(const Batch& batch);
  void launch(const Batch& batch, BlockSums* sums);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Batch batch_;
  std::shared_ptr<BlockSums> pending_sums_;
  std::vector<std::shared_ptr<BlockSums>> pool_;
};

}  // namespace mdaccel
