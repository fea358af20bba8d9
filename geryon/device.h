// One open device: its memory, its kernels and its in-order queue.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "geryon/backend.h"
#include "geryon/deferred_writes.h"
#include "geryon/programs.h"
#include "geryon/source.h"

namespace geryon {

class Device;

/// Owns device memory, and must not outlive its device. An empty buffer reaches a kernel as a null pointer.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer();

  std::size_t bytes() const { return bytes_; }
  const Memory* memory() const { return memory_.get(); }
  void swap(Buffer& other) noexcept;

 private:
  friend class Device;
  Device* device_ = nullptr;
  std::unique_ptr<Memory> memory_;
  std::size_t bytes_ = 0;
};

/// Owns page-locked host memory, which transfers reach without a wait.
class HostBuffer {
 public:
  std::byte* data() const { return memory_ ? memory_->data() : nullptr; }

 private:
  friend class Device;
  std::unique_ptr<PinnedMemory> memory_;
  std::size_t bytes_ = 0;
};

/// Holds the bytes of kernel parameters: a struct, or an array, whose layout is known only at run time.
using KernelParams = std::vector<std::byte>;

/// Gives the size of one kernel launch.
struct Launch {
  std::size_t threads;  ///< rounded up to whole blocks
  double bytes = 0;     ///< the least that the kernel must move, for the profile
};

/// Launches one compiled kernel, and checks the arguments against its signature.
class Kernel {
 public:
  /// Queues the kernel. A wrong count, kind or size of arguments throws, with the kernel's name.
  template <typename... Values>
  void operator()(Launch launch, const Values&... values) {
    const std::array<Argument, sizeof...(Values)> arguments{argument(values)...};
    enqueue(launch, arguments.data(), arguments.size());
  }

 private:
  friend class Device;

  static Argument argument(const Buffer& buffer) { return {Argument::Kind::memory, buffer.memory(), nullptr, 0}; }
  static Argument argument(const KernelParams& record) {
    return {Argument::Kind::record, nullptr, record.data(), record.size()};
  }
  template <typename Value>
  static Argument argument(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>, "a kernel cannot take this");
    constexpr auto kind = std::is_integral_v<Value>         ? Argument::Kind::integer
                          : std::is_floating_point_v<Value> ? Argument::Kind::floating
                                                            : Argument::Kind::record;
    return {kind, nullptr, &value, sizeof(Value)};
  }
  void enqueue(Launch launch, const Argument* arguments, std::size_t count);
  void check(const Argument* arguments, std::size_t count) const;

  Device* device_ = nullptr;
  Program* program_ = nullptr;
  /// This is null until the first launch if a rehearsal has asked for the kernel.
  std::unique_ptr<Function> function_;
  std::string name_;
  std::vector<Parameter> parameters_;
  int block_size_ = 0;
};

/// Counts a device's transfers, waits, memory and compilations since it was opened.
struct Counters {
  std::size_t bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
  std::size_t waits = 0;      ///< of the host for the queue, apart from those that time a profile's launches
  double seconds_waited = 0;  ///< in those waits
  std::size_t allocations = 0;
  std::size_t bytes_allocated = 0;
  std::size_t peak_bytes_allocated = 0;
  int programs_requested = 0;
  int programs_compiled = 0;
  int programs_loaded = 0;  ///< from the disk cache
};

/// Adds up the launches of one kernel in a profile.
struct KernelTotals {
  long launches = 0;
  double seconds = 0;
  double bytes = 0;

  void add(double launch_seconds, double launch_bytes) {
    ++launches;
    seconds += launch_seconds;
    bytes += launch_bytes;
  }
};

/// Holds the settings with which a device is opened.
struct DeviceOptions {
  std::filesystem::path cache_folder;  ///< empty for no disk cache
  std::vector<std::string> opencl_flags;
  int copy_threads = 0;     ///< on the host, for large transfers; 0 to choose by itself
  int compile_threads = 0;  ///< for the programs of a rehearsal; 0 to choose by itself
  int processes = 1;        ///< that share this machine's cores and memory
};

/// Says whether a buffer holds one mesh, or a pair of them end to end. A pair needs Device::transforms_pairs.
enum class FftCount { one = 1, pair = 2 };

/// Owns one open device, with its compiled kernels and its in-order queue. Sizes and `start` offsets are in bytes.
class Device {
 public:
  /// Handles `bytes` of a transfer, starting `offset` bytes into it. Pieces are cut at multiples of 48 bytes.
  /// Several may be handled at once, on different threads, so it must not throw.
  using PieceHandler = std::function<void(std::byte* piece, std::size_t offset, std::size_t bytes)>;

  Device(DeviceInfo info, const DeviceOptions& options);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  const Counters& counters() const { return counters_; }

  /// Returns the most bytes that one buffer is sure to take. MDACCEL_BUFFER_LIMIT in the environment lowers it.
  std::size_t buffer_limit() const { return buffer_limit_; }
  /// Returns whether so many more bytes stay within the device's total. Other processes may still hold them.
  bool has_room(std::size_t bytes) const { return bytes <= info_.memory_bytes - counters_.bytes_allocated; }
  /// Throws an out-of-memory error that names `purpose`, unless has_room(bytes) holds.
  void require_room(std::size_t bytes, const char* purpose);

  /// Allocates a buffer, or throws. Its contents are undefined; with MDACCEL_POISON=1 they are NaN as floats and
  /// doubles, and huge as integers.
  Buffer allocate(std::size_t bytes);
  /// Makes room for `bytes`. Growing drops the contents, and leaves some slack so that it stays rare.
  void reserve(Buffer& buffer, std::size_t bytes);
  void reserve(HostBuffer& buffer, std::size_t bytes);
  /// Makes room for `bytes` as reserve does, but keeps the contents.
  void grow(Buffer& buffer, std::size_t bytes);
  /// Queues the setting of `bytes` bytes, from `start` on, to `value`.
  void fill(Buffer& buffer, unsigned char value, std::size_t bytes, std::size_t start = 0);
  /// Returns the device address, for libraries that reach device memory themselves. It is null under OpenCL, and for an
  /// empty buffer.
  std::byte* address(const Buffer& buffer) { return buffer.memory_ ? backend_->address(*buffer.memory_) : nullptr; }
  /// Makes the device current for such a library, for as long as the result lives.
  [[nodiscard]] Visit visit() { return backend_->visit(); }
  /// Returns the stream in use, for libraries that queue work themselves. It is null under OpenCL.
  void* stream() { return backend_->stream(); }

  /// Uploads what `produce` writes. The data passes through page-locked memory in pieces, so that the handler's work
  /// overlaps the copy.
  void upload(Buffer& to, std::size_t bytes, const PieceHandler& produce, std::size_t start = 0);
  /// Downloads in pieces, hands each to `consume`, and returns after the last.
  void download(const Buffer& from, std::size_t bytes, const PieceHandler& consume, std::size_t start = 0);
  /// Uploads from the host's memory, which is free again on return.
  void upload(Buffer& to, const void* from, std::size_t bytes, std::size_t start = 0);
  /// Downloads to the host's memory, and waits for the data.
  void download(void* to, const Buffer& from, std::size_t bytes, std::size_t start = 0);

  /// Queues an upload without waiting. `from` is in use until a later mark has been waited for.
  void start_upload(Buffer& to, const HostBuffer& from, std::size_t bytes, std::size_t start = 0);
  /// Makes room in `to`, and queues a download without waiting. The data is there once a later mark has been waited
  /// for.
  void start_download(HostBuffer& to, const Buffer& from, std::size_t bytes, std::size_t start = 0);
  /// Marks the present end of the queue.
  void mark() {
    if (!standby_) backend_->enqueue_mark();
  }
  /// Waits for what was queued before the last mark, and for nothing after it.
  void wait_for_mark();

  /// Queues the work of both, in this order, and lets the device overlap them. Neither may write what the other uses,
  /// and the second may only launch kernels and transforms, or use `stream`. What is queued later waits for both.
  /// The first may be a side_by_side in its turn.
  void side_by_side(const std::function<void()>& first, const std::function<void()>& second);

  /// Queues `work`. If its launches, fills and transforms have come before with the very same arguments, CUDA replays
  /// them as a graph, which costs the host one call. Any other use of the device within `work` only forgoes that.
  /// The work may start as late as the next use of the device.
  void as_graph(const std::function<void()>& work);

  /// Makes room for the values and uploads them.
  template <typename Value>
  void assign(Buffer& to, const std::vector<Value>& values) {
    reserve(to, values.size() * sizeof(Value));
    upload(to, values.data(), values.size() * sizeof(Value));
  }
  /// Downloads the first `count` values of a buffer.
  template <typename Value>
  std::vector<Value> read(const Buffer& from, std::size_t count) {
    std::vector<Value> values(count);
    download(values.data(), from, count * sizeof(Value));
    return values;
  }

  /// Waits for all queued work.
  void finish();

  /// Returns the kernel `name` of `source`, which is compiled unless this device or the disk cache has it. The kernel
  /// must not outlive the device.
  Kernel kernel(const std::string& source, const std::string& name, int block_size);

  /// Runs `work` only to learn which kernels and transforms it needs, and then builds those, several at a time. Its
  /// launches and transforms are dropped, and its downloads leave their targets as they are. Uploads and fills do take
  /// place, but are not counted. `when_slow` is called with the number of programs if they take over two seconds.
  void rehearse(const std::function<void()>& work, const std::function<void(int programs)>& when_slow = {});
  bool is_rehearsing() const { return rehearsal_.has_value(); }
  /// On standby, the device is left to another process. Launches, transforms and downloads are dropped as in a
  /// rehearsal, nothing is compiled, and uploads and fills are held back until the standby ends.
  void set_standby(bool on);
  bool is_on_standby() const { return standby_; }
  /// Runs `work`, and leaves its transfers and waits out of the counters.
  void without_counting(const std::function<void()>& work);

  /// Returns what the device lacks for Fourier transforms, or an empty text if it can do them.
  std::string fft_unsupported_reason();
  /// Queues the forward transform F(k) = sum over r of data(r) exp(-i k r), in place and not normalized. The plans
  /// of the last two shapes are kept.
  void fft(const FftShape& shape, Buffer& data, FftCount count = FftCount::one);
  bool transforms_pairs() { return backend_->transforms_pairs(); }

  /// Switches profiling on or off. While it is on, every launch is timed and waited for. Switching it on starts a new
  /// profile.
  void set_profiling(bool on) {
    profiling_ = on;
    if (on) profile_.clear();
  }
  /// Tells Nsight to start or to stop recording.
  void cue_profiler(ProfilerCue cue) { backend_->cue_profiler(cue); }
  /// Returns the totals of the last profile, by kernel name.
  const std::map<std::string, KernelTotals>& profile() const { return profile_; }

 private:
  friend class Buffer;
  friend class Kernel;

  /// Lists what a rehearsal has asked for and the device lacks.
  struct Wanted {
    std::vector<Program*> programs;
    std::optional<FftShape> fft;
    FftCount fft_count = FftCount::one;
  };

  bool drops_work() const { return rehearsal_ || standby_; }
  /// Returns a kernel's function, and first builds its program if need be.
  std::unique_ptr<Function> function_of(Program& program, const std::string& name);
  void count_built(const Program& program);
  void plan_fft(const FftShape& shape, FftCount count);
  /// Returns an empty buffer if the memory cannot be had.
  Buffer try_to_allocate(std::size_t bytes);
  /// Throws if the host has too little free memory for a compiler; see geryon/headroom.h.
  void require_headroom() const;
  void poison(Memory& memory, std::size_t bytes);
  Error out_of_memory(std::size_t bytes, const std::string& purpose = "");
  std::byte* next_staging_piece();
  void handle(const PieceHandler& handler, std::byte* piece, std::size_t offset, std::size_t bytes) const;
  void check_range(const Buffer& buffer, std::size_t end) const;
  std::string label() const;

  DeviceInfo info_;
  std::unique_ptr<Backend> backend_;
  std::optional<ProgramBuilder> builder_;
  int compile_threads_;
  int processes_;
  int copy_threads_;
  std::size_t buffer_limit_ = 0;
  /// Unlike the API's limit, which some drivers let pass, this one is enforced.
  std::size_t chosen_buffer_limit_;
  std::unique_ptr<PinnedMemory> staging_;
  std::unique_ptr<PinnedMemory> poison_;
  bool second_piece_ = false;
  bool upload_in_flight_ = false;
  /// So much of the third piece holds uploads that have not been waited for.
  std::size_t lined_up_bytes_ = 0;
  std::map<std::string, Program> programs_;
  std::optional<Wanted> rehearsal_;
  bool standby_ = false;
  DeferredWrites deferred_;
  std::unique_ptr<FftPlan> fft_plan_, earlier_fft_plan_;
  FftShape fft_shape_, earlier_fft_shape_;
  Counters counters_;
  std::size_t branches_in_use_ = 0;
  bool profiling_ = false;
  std::map<std::string, KernelTotals> profile_;
};

}  // namespace geryon
