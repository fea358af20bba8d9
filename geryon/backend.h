// What CUDA and OpenCL each implement. Everything runs in order on one queue, except between a fork and its join.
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

/// What a profiler such as Nsight is to do about recording.
enum class ProfilerCue { start, stop };

/// Something that a back end made, and releases in the destructor.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

class Memory : public Resource {};

/// Page-locked host memory.
class PinnedMemory : public Resource {
 public:
  virtual std::byte* data() = 0;
};

/// One kernel argument: device memory, which may be null, or a value.
struct Argument {
  enum class Kind { memory, integer, floating, record };
  Kind kind = Kind::memory;
  const Memory* memory = nullptr;
  const void* value = nullptr;
  std::size_t bytes = 0;
};

class Function : public Resource {
 public:
  virtual void launch(std::size_t blocks, int block_size, const Argument* arguments, std::size_t count) = 0;
};

class Module : public Resource {
 public:
  virtual std::unique_ptr<Function> function(const std::string& name) = 0;
  /// What Backend::load takes.
  virtual std::string binary() = 0;
};

/// A mesh of complex numbers, with the first axis fastest.
struct FftShape {
  std::array<int, 3> size{};
  bool in_double = false;

  std::size_t points() const { return static_cast<std::size_t>(size[0]) * size[1] * size[2]; }
  std::size_t bytes() const { return points() * 2 * (in_double ? sizeof(double) : sizeof(float)); }
  bool operator==(const FftShape& other) const { return size == other.size && in_double == other.in_double; }
};

class FftPlan : public Resource {
 public:
  virtual void enqueue(Memory& data) = 0;
};

class Backend : public Resource {
 public:
  /// Null if the device is out of memory.
  virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
  virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) = 0;
  /// The most that one allocation could get at present, as far as the API tells.
  virtual std::size_t largest_allocation() = 0;
  /// The most that the API promises to put into one buffer, however much is free.
  virtual std::size_t buffer_limit() { return std::numeric_limits<std::size_t>::max(); }

  virtual void enqueue_write(Memory& to, std::size_t offset, const void* from, std::size_t bytes) = 0;
  virtual void enqueue_read(void* to, const Memory& from, std::size_t offset, std::size_t bytes) = 0;
  virtual void enqueue_fill(Memory& memory, std::size_t offset, unsigned char value, std::size_t bytes) = 0;
  virtual void enqueue_copy(Memory& to, const Memory& from, std::size_t bytes) = 0;
  virtual void finish() = 0;
  /// The second waits for what was queued before the first, and for nothing after it.
  virtual void enqueue_mark() = 0;
  virtual void wait_for_mark() = 0;
  /// What is queued between the last two need not wait for what was queued since the first. A back end with
  /// one queue ignores all three.
  virtual void fork() {}
  virtual void enter_branch() {}
  virtual void join() {}
  /// For libraries that reach device memory themselves. Null where the API hides addresses.
  virtual std::byte* address(const Memory& memory) = 0;

  /// Everything besides the source that decides what compile() gives.
  virtual std::string compiler_identity() = 0;
  virtual std::unique_ptr<Module> compile(const std::string& source) = 0;
  virtual std::unique_ptr<Module> load(const std::string& binary) = 0;

  /// Throws if the FFT library is missing.
  virtual void require_fft() = 0;
  virtual std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) = 0;

  /// Tells an outside profiler to start or to stop recording.
  virtual void cue_profiler(ProfilerCue /*cue*/) {}
  /// Brackets one launch; the second call waits for it and gives its time on the device in seconds.
  virtual void start_clock() = 0;
  virtual double stop_clock() = 0;
};

/// The entry points of one API.
struct Driver {
  std::vector<DeviceInfo> (*list_devices)();
  std::unique_ptr<Backend> (*open)(const DeviceInfo& device, const std::vector<std::string>& opencl_flags);
};

/// Throws if the API was not built or its libraries are missing.
const Driver& driver_for(Api api);

const Driver& cuda_driver();

}  // namespace geryon
