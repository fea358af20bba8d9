// Work on scalars, such as a thermostat's chain or the box, which one thread does. See kernels/ops/scene.h.
#pragma once

#include <string>
#include <vector>

#include "lib/atoms/packed_atoms.h"
#include "lib/core/block_sums.h"
#include "lib/ops/task.h"

namespace mdaccel {

/// Names `count` columns of an earlier launch's sums, from `first` on, which an operation finds from `target` on among
/// its own. Inputs with the same target are added up. Without a launch they are zeros.
struct SumInput {
  BlockSums* launch;
  int first;
  int count;
  int target;
  /// This has a bit for each of the columns that is a maximum.
  unsigned maxima = 0;
};

/// Says whose atoms a sum takes.
enum class SumsOver { all_ranks, this_rank };

/// Describes one call of a device function on scalars.
struct ScalarOperation {
  const char* file;
  /// The struct of its parameters has the same name in camel case.
  const char* function;
  /// This names the struct that `state` holds. Its size must be a multiple of 8 bytes.
  const char* state_type;
  const Scalars* state;
  KernelParams parameters;
  /// These are the places that it writes and tasks read. ScalarPlace::of_box is among them if it changes the box.
  std::vector<ScalarPlace> outputs;
  std::vector<SumInput> inputs = {};
  /// So many threads call it side by side, and tell each other apart by local_index.
  int threads = 1;
  /// This says whose sums it gets. With those of all ranks, the scalars have the same bits on every rank.
  SumsOver scope = SumsOver::all_ranks;

  bool changes_box() const { return std::find(outputs.begin(), outputs.end(), ScalarPlace::of_box()) != outputs.end(); }
  int sum_count() const;
};

/// Holds the memory through which the ranks' sums pass. All batches can share it.
struct SumsOfRanks {
  Buffer own;
  Buffer all;
};

/// Collects operations on scalars that run as one kernel; see kernels/ops/update_scalars.cl.
class ScalarBatch {
 public:
  ScalarBatch(Context& context, PackedAtoms& packed, SumsOfRanks& of_ranks)
      : context_(context), packed_(packed), of_ranks_(of_ranks) {}

  /// Returns whether the kernel has room for this operation too.
  bool has_room_for(const ScalarOperation& operation) const;
  void add(ScalarOperation operation) { operations_.push_back(std::move(operation)); }
  /// Launches the kernel, which may be done again after a rebuild.
  void launch();

 private:
  /// Returns whether the operations take sums from other ranks' devices.
  bool needs_other_ranks() const;
  /// Returns the number of sums that the operations take in all.
  int sum_count() const;
  void define_inputs(geryon::Defines& defines) const;
  std::vector<std::string> define_calls(geryon::Defines& defines) const;

  Context& context_;
  PackedAtoms& packed_;
  SumsOfRanks& of_ranks_;
  std::vector<ScalarOperation> operations_;
};

/// Says how far into a run a step lies, for the ramps of operations on scalars.
struct Progress {
  std::int64_t steps_taken;
  std::int64_t steps_in_all;

  /// Fills in a RunProgress, for the turn that is being recorded. It stays the same from turn to turn.
  template <typename Record>
  void store(const StatusMirror& status, Record& run) const {
    const auto low = static_cast<std::uint32_t>(steps_taken);
    run.first = low - status.turn;
    run.wraps = static_cast<double>(steps_taken - low);
    run.inverse_length = steps_in_all > 0 ? 1 / static_cast<double>(steps_in_all) : 0;
  }
};

}  // namespace mdaccel
