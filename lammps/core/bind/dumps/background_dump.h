// LAMMPS's Dump::write still decides whether there is a frame, opens its file, makes its header and gathers the rows of
// several ranks. The classes here give it rows from a snapshot, and catch what it would write.
#pragma once

#include <cstdio>
#include <memory>

#include "input.h"
#include "lammps/core/bind/dumps/dump_snapshot.h"
#include "lammps/core/bind/dumps/frame_queue.h"
#include "lammps/core/host/factories.h"
#include "memory.h"
#include "variable.h"

namespace mdaccel::lammps {

/// Does the part of a dump in the background that is the same for all styles. A run sees such a dump through it.
class BackgroundDump {
 public:
  // LAMMPS's destructors may throw.
  virtual ~BackgroundDump() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns what the dump writes with its present settings.
  virtual DumpRequest request() const = 0;
  /// Returns whether mdaccel's threads write the dump's frames. If not, LAMMPS does it all.
  bool is_threaded() const { return chosen_dump_threads() != 0 && has_encoding(); }
  /// Goes through a snapshot, in a rehearsal.
  void rehearse(LAMMPS* lmp);

  /// Says how a resident run has the dump written.
  struct InRun {
    /// This is null outside of such a run.
    FrameQueue* queue = nullptr;
    bool takes_snapshots = false;
    /// This counts the queue's frames up to the dump's last.
    std::int64_t frames_up_to_own = 0;
  } in_run;

 protected:
  /// Holds a frame while LAMMPS's writer is at work on it.
  struct Draft {
    Frame frame;
    /// This is null if LAMMPS gathers the numbers from its own arrays.
    std::shared_ptr<DumpSnapshot> snapshot;
    /// This is true if the rows stay in the snapshot, since no other rank needs them.
    bool keeps_rows = false;
    /// This is set if each rank formats its own rows at once.
    std::shared_ptr<const LineFormat> format_of_each_rank;
    /// These are the rows of each rank that the file holds.
    std::vector<FrameRows> parts;
  };

  /// Returns whether `encode` can give LAMMPS's bytes with the present settings.
  virtual bool has_encoding() const { return true; }
  /// Returns the format of a text dump's lines, or null.
  virtual std::shared_ptr<const LineFormat> line_format() const { return nullptr; }
  /// Adds the rows to a frame that has its header. By default they become lines, or doubles if there is no format.
  virtual void encode(Frame& frame, const std::vector<FrameRows>& parts);

  /// Starts this step's snapshot. Returns null if the frame is to come from LAMMPS's arrays.
  std::shared_ptr<DumpSnapshot> start_snapshot(LAMMPS* lmp) const;
  SnapshotMemory& snapshot_memory(LAMMPS* lmp);
  /// Returns whether the ranks of one file are faster than the threads of the rank that writes it, for any file.
  static bool ranks_outnumber_threads(LAMMPS* lmp, int ranks_of_file, const FrameQueue& queue);
  /// Calls `write` with a queue: the run's, or else one that finishes the frame at once. Returns false without a call
  /// if the frame is LAMMPS's to write, and those in flight have then been written.
  bool with_queue(LAMMPS* lmp, const std::function<void(FrameQueue&)>& write);
  /// Waits for this dump's frames in flight.
  void wait_for_own_frames() const;
  /// Returns what `print` writes to the stream that it is given.
  static std::string bytes_of(const std::function<void(std::FILE*)>& print);

 private:
  /// The memory must not outlive its device, which a dump does not otherwise keep open.
  std::shared_ptr<Session> session_;
  std::unique_ptr<SnapshotMemory> memory_;
};

/// Moves the writing of a CPU dump style to other threads. Without a device it is that style and no more.
template <typename CpuStyle>
class InBackground : public CpuStyle, public BackgroundDump {
 public:
  InBackground(LAMMPS* lmp, int count, char** words) : CpuStyle(lmp, count, words) {}
  ~InBackground() noexcept override { wait_for_own_frames(); }

  void write() override {
    if (!with_queue(this->lmp, [&](FrameQueue& queue) { write_to(queue); })) CpuStyle::write();
  }

 protected:
  int count() override { return snapshot() != nullptr ? static_cast<int>(snapshot()->count()) : CpuStyle::count(); }

  void openfile() override {
    CpuStyle::openfile();
    if (!is_drafting()) return;
    int (*const close)(std::FILE*) = this->compressed != 0 ? LAMMPS_NS::platform::pclose : std::fclose;
    draft_->frame.file = this->fp;
    draft_->frame.own_file = {draft_->frame.file, close};
    set_stream(this->fp, nullptr);
  }

  void pack(LAMMPS_NS::tagint* ids) override {
    if (snapshot() == nullptr) return CpuStyle::pack(ids);
    if (draft_->keeps_rows) return;
    snapshot()->fill(0, snapshot()->count(), this->buf);
    if (ids != nullptr) snapshot()->fill_ids(ids);
  }

  void write_header(bigint rows) override {
    if (!is_drafting()) return CpuStyle::write_header(rows);
    draft_->frame.add_bytes(bytes_of([&](std::FILE* stream) {
      const OtherStream into_memory(*this, stream);
      CpuStyle::write_header(rows);
    }));
  }

  int convert_string(int rows, double* numbers) override {
    if (!is_drafting()) return CpuStyle::convert_string(rows, numbers);
    std::string text;
    draft_->format_of_each_rank->print(numbers, rows, this->size_one, text);
    if (text.size() > MAXSMALLINT) return -1;
    const int length = static_cast<int>(text.size());
    if (length > this->maxsbuf) this->memory->grow(this->sbuf, this->maxsbuf = length, "dump:sbuf");
    std::copy(text.begin(), text.end(), this->sbuf);
    return length;
  }

  void write_data(int length, double* data) override {
    if (!is_drafting()) return CpuStyle::write_data(length, data);
    if (draft_->format_of_each_rank) {
      if (length > 0) draft_->frame.add_bytes(std::string(reinterpret_cast<const char*>(data), length));
    } else if (draft_->keeps_rows) {
      draft_->frame.bytes_held += snapshot()->bytes();
      draft_->parts.push_back({snapshot()->count(), snapshot()->width(),
                               [rows = draft_->snapshot](std::size_t first, std::size_t count, double* numbers) {
                                 rows->fill(first, count, numbers);
                               }});
    } else {
      draft_->frame.bytes_held += sizeof(double) * length * this->size_one;
      draft_->parts.push_back(FrameRows::copy_of(data, length, this->size_one));
    }
  }

 private:
  /// Gives LAMMPS another stream, or none, until the end of the scope.
  class OtherStream {
   public:
    OtherStream(InBackground& dump, std::FILE* stream) : dump_(dump), own_(dump.fp) {
      dump.set_stream(dump.fp, stream);
    }
    OtherStream(const OtherStream&) = delete;
    OtherStream& operator=(const OtherStream&) = delete;
    ~OtherStream() { dump_.set_stream(dump_.fp, own_); }

   private:
    InBackground& dump_;
    std::FILE* own_;
  };

  // Later releases have a handle that would close its stream at an assignment.
  template <typename Handle>
  void set_stream(Handle& handle, std::FILE* stream) const {
    if constexpr (std::is_pointer_v<Handle>) {
      handle = stream;
    } else {
      new (&handle) Handle(stream, stream != nullptr && this->compressed != 0);
    }
  }

  bool is_drafting() const { return draft_ != nullptr; }
  DumpSnapshot* snapshot() const { return is_drafting() ? draft_->snapshot.get() : nullptr; }

  bool is_left_out() {
    return (this->delay_flag != 0 && this->update->ntimestep < this->delaystep) ||
           (this->skipflag != 0 && this->input->variable->compute_equal(this->skipindex) != 0);
  }

  std::string file_name() const {
    const std::string name = this->multiproc != 0 ? this->multiname : this->filename;
    return this->multifile != 0 ? LAMMPS_NS::utils::star_subst(name, this->update->ntimestep, this->padflag) : name;
  }

  void write_to(FrameQueue& queue) {
    Draft draft;
    // A frame that is left out must still invoke its computes, so that LAMMPS schedules their next tallies.
    draft.snapshot = start_snapshot(this->lmp);
    if (draft.snapshot) {
      if (is_left_out()) return;
      queue.writer().make_room(draft.snapshot->bytes());
      draft.snapshot->take(snapshot_memory(this->lmp));
    }
    if (ranks_outnumber_threads(this->lmp, this->nclusterprocs, queue)) draft.format_of_each_rank = line_format();
    const bool rows_change_ranks = this->nprocs > 1 && (this->sort_flag != 0 || this->balance_flag != 0);
    draft.keeps_rows = draft.snapshot && !draft.format_of_each_rank && this->nclusterprocs == 1 && !rows_change_ranks;
    if (draft.keeps_rows && this->sort_flag != 0) {
      const int column = this->sortcol != 0 && this->sortorder != 0 ? -this->sortcol : this->sortcol;
      draft.frame.prepare = [rows = draft.snapshot, column] { rows->sort(column); };
    }
    draft.frame.dump_name = this->id;
    draft.frame.file_name = file_name();
    draft.frame.file = this->fp;
    if (!fill_in(draft)) return;
    if (this->filewriter != 0) encode(draft.frame, draft.parts);
    queue.add(std::move(draft.frame));
  }

  // Runs LAMMPS's writer on the draft. Returns false if that leaves the frame out.
  bool fill_in(Draft& draft) {
    const Temporarily drafts(draft_, &draft);
    // Other threads may be using the file.
    const OtherStream without_file(*this, nullptr);
    const Temporarily buffers(this->buffer_flag, draft.format_of_each_rank ? 1 : 0);
    const Temporarily sorts(this->sort_flag, draft.keeps_rows ? 0 : this->sort_flag);
    const Temporarily skips(this->skipflag, draft.snapshot ? 0 : this->skipflag);
    // The base class counts the rows of all ranks once it knows that there is a frame.
    bigint& total = this->LAMMPS_NS::Dump::ntotal = -1;
    CpuStyle::write();
    return total >= 0;
  }

  Draft* draft_ = nullptr;
};

/// Puts a style in the place of LAMMPS's dump style `name`. Dump styles take no suffix.
template <typename Style>
void replace_dump(LAMMPS* lmp, const std::string& name) {
  dump_factories(lmp).set(
      name, [](LAMMPS* owner, int count, char** words) -> LAMMPS_NS::Dump* { return new Style(owner, count, words); });
}

}  // namespace mdaccel::lammps
