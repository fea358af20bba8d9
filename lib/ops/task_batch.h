#pragma once

#include <string>
#include <vector>

#include "lib/atoms/packed_atoms.h"
#include "lib/core/block_sums.h"
#include "lib/ops/task.h"
#include "lib/ops/turn_end.h"

namespace mdaccel {

/// Collects tasks that run as one kernel; see kernels/ops/run_tasks.cl.
class TaskBatch {
 public:
  /// A kernel takes at most so many of the operations' own arrays.
  static constexpr std::size_t data_slots = 7;

  TaskBatch(Context& context, Atoms& atoms, PackedAtoms& packed) : context_(context), atoms_(atoms), packed_(packed) {}

  /// Returns whether the kernel has room for this task too. A first task may have any number of parameters.
  bool has_room_for(const Task& task) const;
  /// Appends a task. The arrays change hands at once, so that their owners tell the truth while it waits.
  void add(Task&& task);
  /// Launches the kernel, which may be done again after a rebuild. The reductions go to `sums`.
  void launch(const Ending& ending);

  int columns() const { return columns_; }
  /// Returns a bit for each column that is a maximum.
  unsigned maxima() const { return maxima_; }
  /// Returns whether a task reads these scalars.
  bool reads(ScalarPlace place) const { return std::find(scalars_.begin(), scalars_.end(), place) != scalars_.end(); }

  /// This must be set if there are columns.
  BlockSums* sums = nullptr;

 private:
  bool has_parameter_table() const;
  geryon::Kernel& kernel();
  std::vector<std::string> write_kernel(geryon::Defines& defines);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  /// This identifies the generated code, and is quicker to put together.
  std::string signature_;
  std::vector<std::vector<Operation>> tasks_;
  KernelParams parameters_;
  /// This holds the parameters if they are too many for a kernel's arguments.
  Buffer parameter_table_;
  std::vector<OwnArray> data_;
  std::vector<ScalarPlace> scalars_;
  unsigned reads_ = 0;
  unsigned writes_ = 0;
  std::size_t value_count_ = 0;
  int columns_ = 0;
  unsigned maxima_ = 0;
  bool can_fault_ = false;
};

}  // namespace mdaccel
