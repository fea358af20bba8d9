// A fix that only samples, such as fix ave/time, may be called late. Its inputs then play back the sample's step.
#pragma once

#include <functional>

namespace mdaccel::lammps {

class Sampler;

/// Calls `hook` while one input gives the values that it had at a sample.
using Replay = std::function<void(const std::function<void()>& hook)>;

/// A compute or fix derives from this if its global outputs can be sampled without a wait.
class Replayable {
 public:
  // LAMMPS's destructors may throw.
  virtual ~Replayable() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns whether that holds for its present settings, provided that it runs on the device.
  virtual bool can_replay() const { return true; }
  /// Has what the outputs follow from sent to the host, as it is at this point of the step.
  virtual Replay record_replay(Sampler& sampler) = 0;
};

/// A fix on the host derives from this if its end_of_step may be called late.
class BatchedFix {
 public:
  virtual ~BatchedFix() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns whether all its inputs can be replayed in this run.
  virtual bool is_batched(Sampler& sampler) = 0;
  /// Stands in for end_of_step, and returns false if the hook must be called now after all.
  virtual bool defer(Sampler& sampler) = 0;
};

}  // namespace mdaccel::lammps
