#pragma once

#include <functional>

#include "lib/ops/turn_end.h"

namespace mdaccel {

/// A stage is one unit of a step's work on the device, such as a batch of tasks or the forces.
///
/// It is recorded once, and launched again whenever a halt has come before it. So it keeps all that the host knew when
/// it was recorded, but looks up buffers and counts only in `enqueue`. In a halted turn its kernels change nothing but
/// forces, sums and scratch memory.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Launches the stage's kernels. Returns whether the last of them has also carried out `ending`.
  virtual bool enqueue(const Ending& ending) = 0;
};

/// This stage calls a function that launches kernels, and leaves the end of the turn to others.
class PlainStage : public Stage {
 public:
  explicit PlainStage(std::function<void()> launch) : launch_(std::move(launch)) {}

  bool enqueue(const Ending& /*ending*/) override {
    launch_();
    return false;
  }

 private:
  std::function<void()> launch_;
};

}  // namespace mdaccel
