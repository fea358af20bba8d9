#pragma once

#include <cstdlib>

#include "lammps/core/bind/scheduled_fix.h"

namespace mdaccel::lammps {

/// A fix with Nevery, Nrepeat and Nfreq derives from this, so that its end_of_step costs nothing between its samples.
/// The hook also comes in a window that the fix skips, because it has begun before the fix or before `start`.
class AveragingSchedule : public ScheduledFix {
 public:
  /// Takes the three numbers from the fix's command, which the CPU style must have checked.
  explicit AveragingSchedule(char** command)
      : interval_(number_in(command[3])), samples_(number_in(command[4])), period_(number_in(command[5])) {}

  int rare_hooks() const override { return LAMMPS_NS::FixConst::END_OF_STEP; }
  int hooks_due(bigint step) const override {
    const bigint steps_to_output = (period_ - step % period_) % period_;
    return step % interval_ == 0 && steps_to_output < samples_ * interval_ ? rare_hooks() : 0;
  }
  /// Returns the step of the sample that follows the one on this step.
  bigint next_sample_after(bigint step) const {
    return step + (step % period_ == 0 ? period_ - (samples_ - 1) * interval_ : interval_);
  }

 private:
  static bigint number_in(const char* word) { return std::strtoll(word, nullptr, 10); }

  bigint interval_;
  bigint samples_;
  bigint period_;
};

}  // namespace mdaccel::lammps
