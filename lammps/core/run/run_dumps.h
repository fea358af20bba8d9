#pragma once

#include "lammps/core/bind/dumps/dump_plan.h"
#include "lammps/core/bind/dumps/frame_queue.h"

namespace mdaccel::lammps {

/// Has the dumps write in the background for as long as it lives.
class RunDumps {
 public:
  RunDumps(LAMMPS* lmp, Session& session, const std::vector<PlannedDump>& dumps);
  RunDumps(const RunDumps&) = delete;
  RunDumps& operator=(const RunDumps&) = delete;
  ~RunDumps();

  FrameQueue& queue() { return queue_; }
  /// Stops the run if a frame has failed. If LAMMPS itself is about to write a restart file or a dump on this step, it
  /// first waits for the frames in flight. All ranks must call it together.
  void before_output();

 private:
  LAMMPS* lmp_;
  FrameQueue queue_;
};

}  // namespace mdaccel::lammps
