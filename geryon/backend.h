// The interface that every back end implements. All work runs in order on one queue, except between a
// fork and its join.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "geryon/error.h"
#include "geryon/survey.h"

namespace geryon {

/// Marks a time in which a device is the calling thread's. Other code in the process may have chosen its own device or
/// CUDA context before, and has that back when this goes.
using Visit = std::unique_ptr<void, void (*)(void*)>;

/// Tells an outside profiler, such as Nsight, whether to start or to stop recording.
enum class ProfilerCue { start, stop };

/// A resource is something that a back end has made, and that its destructor releases.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

/// Owns one allocation of device memory.
class Memory : public Resource {};

/// Owns one allocation of page-locked host memory.
class PinnedMemory : public Resource {
 public:
  virtual std::byte* data() = 0;
};

/// Describes one kernel argument: device memory, which may be null, or `bytes` bytes at `value`.
struct Argument {
  enum class Kind { memory, integer, floating, record };
  Kind kind = Kind::memory;
  const Memory* memory = nullptr;
  const void* value = nullptr;
  std::size_t bytes = 0;
};

/// Represents one kernel of a compiled module.
class Function : public Resource {
 public:
  /// Queues the kernel on `blocks` blocks of `block_size` threads each.
  virtual void launch(std::size_t blocks, int block_size, const Argument* arguments, std::size_t count) = 0;
};

/// Owns a compiled program, which may hold several kernels.
class Module : public Resource {
 public:
  /// Returns the kernel of this name, or throws.
  virtual std::unique_ptr<Function> function(const std::string& name) = 0;
  /// Returns the compiled code, in the form that Backend::load takes, or an empty text if that cannot be had.
  virtual std::string binary() = 0;
};

/// Describes a mesh of complex numbers, stored with the first axis fastest.
struct FftShape {
  std::array<int, 3> size{};
  bool in_double = false;

  std::size_t points() const { return static_cast<std::size_t>(size[0]) * size[1] * size[2]; }
  std::size_t bytes() const { return points() * 2 * (in_double ? sizeof(double) : sizeof(float)); }
  bool operator==(const FftShape& other) const { return size == other.size && in_double == other.in_double; }
};

/// So many branches may run beside the main queue.
constexpr std::size_t most_branches = 2;

/// Holds the plan of a forward Fourier transform for one FftShape.
class FftPlan : public Resource {
 public:
  /// Queues the transform of `data`, in place.
  virtual void enqueue(Memory& data) = 0;
  /// Prepares enqueue_pair, if Backend::transforms_pairs holds.
  virtual void plan_pair() { throw Error("this API transforms one mesh at a time"); }
  /// Queues the transforms of two meshes that lie one after the other.
  virtual void enqueue_pair(Memory& /*data*/) { plan_pair(); }
};

/// Gives access to one open device through one API. Offsets and sizes are in bytes.
class Backend : public Resource {
 public:
  /// Allocates device memory. Returns null if the device is out of memory.
  virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
  /// Allocates page-locked host memory, or throws.
  virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) = 0;
  /// Returns the most that one allocation could get at present, as far as the API tells.
  virtual std::size_t largest_allocation() = 0;
  /// Returns the most that the API promises to put into one buffer, however much is free.
  virtual std::size_t buffer_limit() { return std::numeric_limits<std::size_t>::max(); }

  /// Queues a copy from the host to the device.
  virtual void enqueue_write(Memory& to, std::size_t offset, const void* from, std::size_t bytes) = 0;
  /// Queues a copy from the device to the host.
  virtual void enqueue_read(void* to, const Memory& from, std::size_t offset, std::size_t bytes) = 0;
  /// Queues the setting of each byte in a range to `value`.
  virtual void enqueue_fill(Memory& memory, std::size_t offset, unsigned char value, std::size_t bytes) = 0;
  /// Queues a copy from the start of one device allocation to the start of another.
  virtual void enqueue_copy(Memory& to, const Memory& from, std::size_t bytes) = 0;
  /// Waits for all queued work.
  virtual void finish() = 0;
  /// Marks the present end of the queue.
  virtual void enqueue_mark() = 0;
  /// Waits for what was queued before the last mark, and for nothing after it.
  virtual void wait_for_mark() = 0;
  /// Marks the point from which one of `most_branches` starts. A back end with one queue ignores this, enter_branch and
  /// join.
  virtual void fork(std::size_t /*branch*/) {}
  /// Sends further work to the branch, where it need not wait for what was queued since the fork.
  virtual void enter_branch(std::size_t /*branch*/) {}
  /// Returns to the main queue, whose further work waits for the branch.
  virtual void join(std::size_t /*branch*/) {}
  /// Starts a sequence of work that is likely to come again, which a back end may hold back until end_sequence.
  virtual void start_sequence() {}
  /// Queues what has been held back of the sequence.
  virtual void end_sequence() {}
  /// Returns the device address, for libraries that reach device memory themselves. It is null if the API hides it.
  virtual std::byte* address(const Memory& memory) = 0;
  /// Makes the device current for as long as the result lives.
  virtual Visit visit() { return {nullptr, nullptr}; }
  /// Returns the stream in use, for libraries that queue work themselves. It is null if the API has none.
  virtual void* stream() { return nullptr; }

  /// Returns a text that holds everything, besides the source, that decides what compile() gives. Several threads may
  /// call this, compile and load at once, while another calls plan_fft.
  virtual std::string compiler_identity() = 0;
  /// Compiles a program, or throws with the compiler's log.
  virtual std::unique_ptr<Module> compile(const std::string& source) = 0;
  /// Loads what Module::binary has given, or throws if the driver refuses it.
  virtual std::unique_ptr<Module> load(const std::string& binary) = 0;

  /// Throws if the FFT library is missing.
  virtual void require_fft() = 0;
  /// Returns whether a plan can transform two meshes with the launches of one.
  virtual bool transforms_pairs() { return false; }
  /// Plans the forward transform of a mesh.
  virtual std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) = 0;

  /// Tells an outside profiler to start or to stop recording.
  virtual void cue_profiler(ProfilerCue /*cue*/) {}
  /// Starts to time the next launch.
  virtual void start_clock() = 0;
  /// Waits for that launch, and returns its time on the device in seconds.
  virtual double stop_clock() = 0;
};

/// Holds the entry points of one API.
struct Driver {
  std::vector<DeviceInfo> (*list_devices)();
  std::unique_ptr<Backend> (*open)(const DeviceInfo& device, const std::vector<std::string>& opencl_flags);
};

/// Returns an API's entry points. Throws if the API was not built or its libraries are missing.
const Driver& driver_for(Api api);

/// Returns CUDA's entry points. Only builds with CUDA define it.
const Driver& cuda_driver();
/// Returns HIP's entry points. Only builds with HIP define it.
const Driver& hip_driver();

}  // namespace geryon
