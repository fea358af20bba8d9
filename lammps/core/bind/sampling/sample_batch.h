#pragma once

#include <deque>
#include <vector>

#include "lammps/core/bind/sampling/replay.h"
#include "lammps/core/host/host.h"
#include "lib/output/sample_log.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

/// Keeps the samples whose fixes have yet to see them.
class SampleBatch {
 public:
  SampleBatch(LAMMPS* lmp, System& system, SampleLog& log) : lmp_(lmp), system_(system), log_(log) {}

  /// Takes this step's sample for a fix, whose end_of_step will be called inside the inputs' replays.
  void add(Fix& fix, std::vector<Replay> inputs);
  /// Returns whether the host should catch up, so that files keep growing and memory stays bounded.
  bool is_full() const;
  /// Gives each sample to its fix, in order. The host must have caught up.
  void replay();
  bool is_replaying() const { return is_replaying_; }
  /// Replays, after an error, the samples that came before it.
  void salvage();

 private:
  struct Sample {
    Fix* fix;
    bigint step;
    std::vector<Replay> inputs;
  };

  Replay record_box();
  void replay_before(bigint step);

  LAMMPS* lmp_;
  System& system_;
  SampleLog& log_;
  std::deque<Sample> samples_;
  bool is_replaying_ = false;
};

}  // namespace mdaccel::lammps
