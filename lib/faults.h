#pragma once

#include "lib/number_format.h"

namespace mdaccel {

/// Where kernels report what they find wrong, so that the host need not wait for them on every step.
class Faults {
 public:
  explicit Faults(geryon::Device& device) : device_(device) {}

  /// For a launch that may call raise_fault.
  Buffer& flag();
  bool may_be_raised() const { return may_be_raised_; }
  /// The FAULT_* code raised since the last call. It waits only if a launch may have raised one.
  int take();
  /// Throws unless it is FAULT_NONE.
  static void report(int fault);

 private:
  geryon::Device& device_;
  Buffer flag_;
  bool may_be_raised_ = false;
};

}  // namespace mdaccel
