#include "lammps/core/bind/dumps/frame_queue.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <limits>

#include "lammps/core/bind/session.h"
#include "lammps/core/host/ranks/mpi_ranks.h"
#include "universe.h"

namespace mdaccel::lammps {
namespace {

bool is_standard_output(std::FILE* file) {
  struct stat own {};
  struct stat standard {};
  return file != nullptr && fstat(fileno(file), &own) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
         own.st_dev == standard.st_dev && own.st_ino == standard.st_ino;
}

}  // namespace

std::optional<int> chosen_dump_threads() {
  constexpr int most = 256;
  const char* setting = std::getenv("MDACCEL_DUMP_THREADS");
  if (setting == nullptr || *setting == 0) return std::nullopt;
  const char* end = setting + std::strlen(setting);
  int threads = -1;
  if (std::from_chars(setting, end, threads).ptr != end || threads < 0 || threads > most)
    throw Error(fmt::format("MDACCEL_DUMP_THREADS must be a number from 0 to {}, not {}", most, setting));
  return threads;
}

// An error in one partition aborts the others without a word.
FrameQueue::FrameQueue(LAMMPS* lmp, Session& session, Pace pace)
    : lmp_(lmp),
      session_(session),
      pace_(lmp->universe->nworlds > 1 ? Pace::at_once : pace),
      threads_(chosen_dump_threads().value_or(
          FrameWriter::threads_that_fit(session.options().tuning.processes * lmp->universe->nworlds))),
      writer_(threads_, [this](std::int64_t count) {
        if (finished_ != nullptr) *finished_ = count;
      }) {}

void FrameQueue::add(Frame frame) {
  if (writer_.count() == 0 && pace_ == Pace::in_background && lmp_->comm->nprocs > 1) open_window();
  // The next file's compressor would otherwise inherit this pipe if it starts just as this is closed, and keep it open.
  if (frame.own_file) fcntl(fileno(frame.file), F_SETFD, FD_CLOEXEC);
  // Its lines would otherwise fall among those of thermo output.
  const bool shares_screen = is_standard_output(frame.file);
  writer_.add(std::move(frame));
  if (shares_screen) writer_.wait_for(writer_.count());
  if (pace_ == Pace::at_once || lmp_->output->next_restart == lmp_->update->ntimestep) drain();
}

void FrameQueue::check() {
  if (writer_.count() == 0) return;
  std::optional<std::string> message;
  if (const std::optional<FrameWriter::Failure> failure = writer_.failure())
    message =
        fmt::format("Error writing dump {}: {}, in file {}", failure->dump_name, failure->cause, failure->file_name);
  if (const std::optional<std::string> first = first_among_ranks(lmp_, message)) lmp_->error->all(FLERR, *first);
}

void FrameQueue::drain() {
  writer_.wait_for(writer_.count());
  check();
}

#if MDACCEL_HOST_HAS_MPI

// A rank that fails by itself aborts the others, whose main threads are then stuck in some call of MPI's. It can learn
// when their frames are safe only by one-sided communication.
void FrameQueue::open_window() {
  using Count = std::atomic<std::int64_t>;
  static_assert(Count::is_always_lock_free && sizeof(Count) == sizeof(std::int64_t));
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Comm_dup(lmp_->world, &ranks);
  MPI_Comm_set_errhandler(ranks, MPI_ERRORS_RETURN);
  const bool is_one_machine = session_.options().tuning.processes == lmp_->comm->nprocs;
  void* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  const bool is_open = (is_one_machine ? MPI_Win_allocate_shared : MPI_Win_allocate)(
                           sizeof(Count), sizeof(Count), MPI_INFO_NULL, ranks, &memory, &window) == MPI_SUCCESS;
  MPI_Comm_free(&ranks);
  if (is_open) finished_ = new (memory) Count(0);
  if (session_.context().ranks().any(!is_open)) {
    pace_ = Pace::at_once;
  } else {
    window_ = window;
  }
}

void FrameQueue::close() {
  writer_.wait_for(writer_.count());
  if (window_ != MPI_WIN_NULL) MPI_Win_free(&window_);
  finished_ = nullptr;
  check();
}

// The window is left to MPI, since only all ranks together can free it.
void FrameQueue::close_after_error() noexcept {
  writer_.wait_for(writer_.count());
  if (window_ == MPI_WIN_NULL) return;
  // Another rank may have handed in rows that this one will never write.
  *finished_ = std::numeric_limits<std::int64_t>::max();
  for (int rank = 0; rank < lmp_->comm->nprocs;) {
    std::int64_t finished = 0;
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window_);
    MPI_Get(&finished, 1, MPI_INT64_T, rank, 0, 1, MPI_INT64_T, window_);
    MPI_Win_unlock(rank, window_);
    if (finished >= writer_.count()) {
      ++rank;
    } else {
      // That rank may still be waiting for the last of this one's rows.
      int has_message = 0;
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, lmp_->world, &has_message, MPI_STATUS_IGNORE);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

#else

void FrameQueue::open_window() {}
void FrameQueue::close() { drain(); }
void FrameQueue::close_after_error() noexcept { writer_.wait_for(writer_.count()); }

#endif

}  // namespace mdaccel::lammps
