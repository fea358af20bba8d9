#include "lib/output/dumps/frame_writer.h"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// One thread writes, and more than this many would only format ahead of it.
constexpr int most_writer_threads = 16;
// This bounds the text that waits for a slow disk, at about 6 MB for each frame.
constexpr std::size_t most_pieces_ahead = 64;

// The file is left ready for a later run, which may find room again.
void throw_if_failed(std::FILE* file) {
  if (std::ferror(file) == 0) return;
  const std::string cause = std::generic_category().message(errno != 0 ? errno : EIO);
  std::clearerr(file);
  throw Error(cause);
}

// A limit on the size of files, or a compressor that has ended, then fails the write and does not kill the process.
void block_signals_of_writes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

FrameWriter::FrameWriter(int threads, std::function<void(std::int64_t)> on_done)
    : unstarted_threads_(std::max(threads, 1)), on_done_(std::move(on_done)) {
  threads_.reserve(unstarted_threads_);
}

FrameWriter::~FrameWriter() {
  wait_for(added_);
  {
    const Lock lock(mutex_);
    is_ending_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

int FrameWriter::threads_that_fit(int processes) {
  const auto all_cores = static_cast<int>(std::thread::hardware_concurrency());
  cpu_set_t allowed;
  const int own_cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : all_cores;
  // One core goes on feeding the device.
  return std::clamp(std::min(own_cores, all_cores / processes) - 1, 1, most_writer_threads);
}

void FrameWriter::make_room(std::size_t bytes) {
  Lock lock(mutex_);
  has_finished_.wait(
      lock, [&] { return done_ == added_ || (jobs_.size() < most_frames && bytes_held_ + bytes <= most_bytes); });
}

void FrameWriter::add(Frame frame) {
  make_room(frame.bytes_held);
  const Lock lock(mutex_);
  if (frame.file == nullptr && done_ == added_) {
    ++added_;
    return count_done();
  }
  if (threads_.empty()) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error& failure) {
      throw Error("cannot start a thread to write " + frame.file_name + ": " + failure.what());
    }
    --unstarted_threads_;
  }
  Job job;
  job.texts.resize(frame.pieces.size());
  job.is_prepared = !frame.prepare;
  job.frame = std::move(frame);
  bytes_held_ += jobs_.emplace_back(std::move(job)).frame.bytes_held;
  ++added_;
  // That thread wakes the others, which spares the caller their system calls.
  has_work_.notify_one();
}

void FrameWriter::wait_for(std::int64_t count) {
  Lock lock(mutex_);
  has_finished_.wait(lock, [&] { return done_ >= std::min(count, added_); });
}

std::optional<FrameWriter::Failure> FrameWriter::failure() {
  const Lock lock(mutex_);
  return failure_;
}

bool FrameWriter::Job::has_piece_to_format() const {
  return is_prepared && begun < std::min(texts.size(), written + most_pieces_ahead);
}

void FrameWriter::work() {
  block_signals_of_writes();
  Lock lock(mutex_);
  while (!is_ending_) {
    if (write(lock) || prepare(lock) || format(lock)) continue;
    ++idle_threads_;
    has_work_.wait(lock);
    --idle_threads_;
  }
}

void FrameWriter::attempt(Lock& lock, const Frame& frame, const std::function<void()>& step) {
  call_for_help(lock);
  if (frame.file == nullptr || failed_files_.count(frame.file_name) > 0) return;
  lock.unlock();
  try {
    errno = 0;
    step();
    lock.lock();
  } catch (const std::exception& failure) {
    lock.lock();
    failed_files_.insert(frame.file_name);
    if (!failure_) failure_ = Failure{frame.dump_name, frame.file_name, failure.what()};
  }
}

// The caller has taken a piece of work, so the writer cannot end while the lock is open.
void FrameWriter::call_for_help(Lock& lock) {
  if (std::none_of(jobs_.begin(), jobs_.end(), [](const Job& job) {
        return job.has_piece_to_format() || !(job.is_prepared || job.is_being_prepared);
      }))
    return;
  if (idle_threads_ > 0) return has_work_.notify_all();
  if (unstarted_threads_ == 0) return;
  --unstarted_threads_;
  lock.unlock();
  try {
    std::thread thread([this] { work(); });
    lock.lock();
    threads_.push_back(std::move(thread));
  } catch (const std::exception&) {
    // The threads that there are will do.
    lock.lock();
    unstarted_threads_ = 0;
  }
}

bool FrameWriter::prepare(Lock& lock) {
  const auto found = std::find_if(jobs_.begin(), jobs_.end(),
                                  [](const Job& job) { return !job.is_prepared && !job.is_being_prepared; });
  if (found == jobs_.end()) return false;
  Job& job = *found;
  job.is_being_prepared = true;
  attempt(lock, job.frame, job.frame.prepare);
  job.is_prepared = true;
  return true;
}

bool FrameWriter::format(Lock& lock) {
  const auto found = std::find_if(jobs_.begin(), jobs_.end(), std::mem_fn(&Job::has_piece_to_format));
  if (found == jobs_.end()) return false;
  Job& job = *found;
  const std::size_t piece = job.begun++;
  std::string text;
  attempt(lock, job.frame, [&] { job.frame.pieces[piece](text); });
  job.texts[piece] = std::move(text);
  return true;
}

bool FrameWriter::write(Lock& lock) {
  if (is_writing_ || jobs_.empty() || !jobs_.front().is_prepared) return false;
  Job& job = jobs_.front();
  const bool is_complete = job.written == job.texts.size();
  if (!is_complete && !job.texts[job.written]) return false;
  is_writing_ = true;
  if (is_complete) {
    finish(lock, job);
  } else {
    const std::string text = std::exchange(job.texts[job.written], std::nullopt).value_or("");
    attempt(lock, job.frame, [&] {
      std::fwrite(text.data(), 1, text.size(), job.frame.file);
      throw_if_failed(job.frame.file);
    });
    ++job.written;
  }
  is_writing_ = false;
  return true;
}

void FrameWriter::finish(Lock& lock, Job& job) {
  Frame& frame = job.frame;
  attempt(lock, frame, [&] {
    if (frame.finish) frame.finish(frame.file);
    std::fflush(frame.file);
    throw_if_failed(frame.file);
    errno = 0;
    // A compressor tells of a full disk only by its exit status.
    if (frame.own_file && frame.own_file.get_deleter()(frame.own_file.release()) != 0)
      throw Error(errno != 0 ? std::generic_category().message(errno) : "its compressor has failed");
  });
  // Whoever waits for the frame may then free what the frame refers to.
  const std::size_t bytes = frame.bytes_held;
  lock.unlock();
  frame = {};
  lock.lock();
  jobs_.pop_front();
  bytes_held_ -= bytes;
  count_done();
}

void FrameWriter::count_done() {
  ++done_;
  if (on_done_) on_done_(done_);
  has_finished_.notify_all();
}

}  // namespace mdaccel
