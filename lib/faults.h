#pragma once

#include <functional>

#include "lib/number_format.h"

namespace mdaccel {

/// Where kernels report what they find wrong, so that the host need not wait for them on every step.
class Faults {
 public:
  explicit Faults(geryon::Device& device) : device_(device) {}

  /// For a launch that may call raise_fault or raise_warning.
  Buffer& flag();
  bool may_be_raised() const { return may_be_raised_; }
  /// The FAULT_* code raised since the last call. It waits only if a launch may have raised one. The first
  /// WARNINGS_KEPT warnings since then go to `on_warning`, in order.
  int take();
  static const char* message(int fault);
  /// Throws unless it is FAULT_NONE.
  static void report(int fault);

  /// As much of `step` as a warning holds.
  int step_tag() const { return static_cast<int>(step & step_mask); }

  /// The one whose work is being queued.
  std::int64_t step = 0;
  std::function<void(const KernelWarning&, std::int64_t step)> on_warning = [](const KernelWarning&, std::int64_t) {};

 private:
  static constexpr std::int64_t step_mask = std::numeric_limits<int>::max();

  geryon::Device& device_;
  Buffer flag_;
  bool may_be_raised_ = false;
};

}  // namespace mdaccel
