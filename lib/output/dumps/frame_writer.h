#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "lib/output/dumps/frame.h"

namespace mdaccel {

/// Formats frames on several threads, and writes and flushes them in the order in which they came. Threads start as
/// there is work for them. Only one thread may call its functions.
class FrameWriter {
 public:
  /// At most so many frames are in flight, and only a single frame may hold more than so many bytes.
  static constexpr std::size_t most_frames = 8;
  static constexpr std::size_t most_bytes = std::size_t{256} << 20;

  /// Says which frame could not be written, and why.
  struct Failure {
    std::string dump_name;
    std::string file_name;
    std::string cause;
  };

  /// Makes a writer with up to so many threads. `on_done` is told the number of finished frames whenever that grows,
  /// on any thread.
  explicit FrameWriter(int threads, std::function<void(std::int64_t)> on_done = {});
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  /// Finishes the frames in flight.
  ~FrameWriter();

  /// Returns the number of threads that a process should use, if so many processes share the machine.
  static int threads_that_fit(int processes);

  /// Waits until a frame that holds so many bytes stays within the limits.
  void make_room(std::size_t bytes);
  /// Makes room for a frame and takes it.
  void add(Frame frame);
  /// Returns the number of frames that have been added.
  std::int64_t count() const { return added_; }
  /// Waits until the first so many frames are in their files, or have failed.
  void wait_for(std::int64_t count);
  /// Returns the first failure so far. A file gets nothing more once it has failed.
  std::optional<Failure> failure();

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Holds a frame in flight, and says how far it has come.
  struct Job {
    Frame frame;
    /// These are the pieces that have been formatted but not written.
    std::vector<std::optional<std::string>> texts;
    std::size_t begun = 0;
    std::size_t written = 0;
    bool is_being_prepared = false;
    bool is_prepared = false;

    bool has_piece_to_format() const;
  };

  void work();
  /// Each of these three does one piece of its kind of work, and returns false if there is none.
  bool write(Lock& lock);
  bool prepare(Lock& lock);
  bool format(Lock& lock);
  void finish(Lock& lock, Job& job);
  void count_done();
  void call_for_help(Lock& lock);
  /// Runs `step` without the lock, unless the frame's file has failed, and notes what it throws.
  void attempt(Lock& lock, const Frame& frame, const std::function<void()>& step);

  int unstarted_threads_;
  std::function<void(std::int64_t)> on_done_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  std::vector<std::thread> threads_;
  int idle_threads_ = 0;
  std::deque<Job> jobs_;
  std::size_t bytes_held_ = 0;
  std::int64_t added_ = 0;
  std::int64_t done_ = 0;
  bool is_writing_ = false;
  bool is_ending_ = false;
  std::optional<Failure> failure_;
  std::set<std::string> failed_files_;
};

}  // namespace mdaccel
