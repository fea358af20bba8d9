#include "lammps/core/bind/dumps/background_dump.h"

#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/sampling/sampler.h"

namespace mdaccel::lammps {

void BackgroundDump::rehearse(LAMMPS* lmp) {
  if (Sampler* sampler = Sampler::find(lmp)) DumpSnapshot(lmp, *sampler, this, request()).take(snapshot_memory(lmp));
}

// Host code that has called the pair style has displaced the resident atoms, and was given them all for that.
std::shared_ptr<DumpSnapshot> BackgroundDump::start_snapshot(LAMMPS* lmp) const {
  Sampler* sampler = in_run.takes_snapshots ? Sampler::find(lmp) : nullptr;
  return sampler != nullptr ? std::make_shared<DumpSnapshot>(lmp, *sampler, this, request()) : nullptr;
}

SnapshotMemory& BackgroundDump::snapshot_memory(LAMMPS* lmp) {
  if (std::shared_ptr<Session> session = LAMMPS_NS::FixGPU::find_session(lmp); session != session_) {
    memory_ = std::make_unique<SnapshotMemory>();
    session_ = std::move(session);
  }
  return *memory_;
}

bool BackgroundDump::ranks_outnumber_threads(LAMMPS* lmp, int ranks_of_file, const FrameQueue& queue) {
  return LAMMPS_NS::FixGPU::of(lmp).session().context().ranks().any(ranks_of_file > queue.threads());
}

bool BackgroundDump::with_queue(LAMMPS* lmp, const std::function<void(FrameQueue&)>& write) {
  const auto session = lmp->update->whichflag != 0 ? LAMMPS_NS::FixGPU::find_session(lmp) : nullptr;
  if (!session) return false;
  return guarded(lmp, [&] {
    if (!is_threaded()) {
      if (in_run.queue != nullptr) in_run.queue->drain();
      return false;
    }
    if (in_run.queue != nullptr) {
      write(*in_run.queue);
      in_run.frames_up_to_own = in_run.queue->writer().count();
    } else {
      FrameQueue queue(lmp, *session, FrameQueue::Pace::at_once);
      write(queue);
    }
    return true;
  });
}

void BackgroundDump::wait_for_own_frames() const {
  if (in_run.queue != nullptr) in_run.queue->writer().wait_for(in_run.frames_up_to_own);
}

void BackgroundDump::encode(Frame& frame, const std::vector<FrameRows>& parts) {
  const std::shared_ptr<const LineFormat> format = line_format();
  for (const FrameRows& rows : parts) format ? frame.add_lines(rows, format) : frame.add_doubles(rows);
}

std::string BackgroundDump::bytes_of(const std::function<void(std::FILE*)>& print) {
  struct Memory {
    ~Memory() { std::free(bytes); }

    char* bytes = nullptr;
    std::size_t size = 0;
  } memory;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(open_memstream(&memory.bytes, &memory.size), std::fclose);
  if (!stream) throw std::bad_alloc();
  print(stream.get());
  if (std::fflush(stream.get()) != 0) throw std::bad_alloc();
  return {memory.bytes, memory.size};
}

}  // namespace mdaccel::lammps
