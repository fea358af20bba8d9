#pragma once

#include <atomic>
#include <optional>

#include "lammps/core/host/host.h"
#include "lib/output/dumps/frame_writer.h"

namespace mdaccel::lammps {

class Session;

/// Returns MDACCEL_DUMP_THREADS, if it is set. With 0, LAMMPS writes all dumps itself.
std::optional<int> chosen_dump_threads();

/// Holds the frames in flight of all dumps, and has the ranks agree on their fate. All ranks must add a frame, if only
/// an empty one, and make the calls that say so, together.
class FrameQueue {
 public:
  /// Says whether the run goes on while a frame is written.
  enum class Pace { at_once, in_background };

  FrameQueue(LAMMPS* lmp, Session& session, Pace pace);
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;

  int threads() const { return threads_; }
  /// Gives this rank's own writer, whose waits need no other rank.
  FrameWriter& writer() { return writer_; }
  /// Takes a frame of the present step, on all ranks.
  void add(Frame frame);
  /// Stops the run on all ranks if a frame has failed so far.
  void check();
  /// Waits until the frames of all ranks are in their files, and then checks them.
  void drain();
  /// Drains the queue for the last time, on all ranks.
  void close();
  /// Waits until the frames of all ranks are in their files, after an error that the other ranks may not share.
  void close_after_error() noexcept;

 private:
  /// Lets each rank see how many frames the others have finished, if MPI can do that.
  void open_window();

  LAMMPS* lmp_;
  Session& session_;
  Pace pace_;
  int threads_;
  /// This points into the window. It is all that the writer's threads share with MPI.
  std::atomic<std::int64_t>* finished_ = nullptr;
#if MDACCEL_HOST_HAS_MPI
  MPI_Win window_ = MPI_WIN_NULL;
#endif
  FrameWriter writer_;
};

}  // namespace mdaccel::lammps
