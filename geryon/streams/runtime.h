// The calls in which CUDA and HIP differ. All else of those two back ends is in this folder.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "geryon/backend.h"

namespace geryon {

/// Points to something of the vendor's: a stream, an event, a module, a kernel, a graph or memory.
using Handle = void*;
/// Owns a handle. Its device must be current when it goes.
using OwnedHandle = std::unique_ptr<void, void (*)(Handle)>;

enum class StreamPriority { least, greatest };
enum class EventUse { ordering, timing };

/// Owns the plan of the forward transform of one or more complex meshes.
class StreamFft : public Resource {
 public:
  /// Queues the transform of `data` on `stream`, in place.
  virtual void run(Handle stream, void* data) const = 0;
};

/// Describes one start of a kernel.
struct KernelStart {
  Handle function;
  unsigned blocks;
  unsigned block_size;
  void** arguments;
  /// This says whether the last thing in the stream is a kernel too.
  bool follows_kernel;
};

/// Keeps one device open. Its methods throw on failure, and all but those that compile need the device to be current.
class Runtime : public Resource {
 public:
  /// Makes this the calling thread's device, for as long as the result lives. A thread that had none keeps it.
  [[nodiscard]] virtual Visit make_current() const = 0;

  /// Allocates device memory, or gives a null handle if there is too little.
  virtual OwnedHandle allocate(std::size_t bytes) = 0;
  virtual OwnedHandle allocate_pinned(std::size_t bytes) = 0;
  virtual std::size_t free_bytes() = 0;
  virtual void write(Handle stream, void* to, const void* from, std::size_t bytes) = 0;
  virtual void read(Handle stream, void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(Handle stream, void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(Handle stream, void* to, unsigned char value, std::size_t bytes) = 0;

  /// Makes a stream that does not wait for the default one.
  virtual OwnedHandle make_stream(StreamPriority priority) = 0;
  virtual void wait_for_stream(Handle stream) = 0;
  virtual OwnedHandle make_event(EventUse use) = 0;
  virtual void record(Handle stream, Handle event) = 0;
  virtual void wait_for_event(Handle event) = 0;
  /// Makes the stream's further work wait for the event.
  virtual void hold_until(Handle stream, Handle event) = 0;
  virtual float milliseconds_between(Handle start, Handle stop) = 0;

  /// See Backend::compiler_identity.
  virtual std::string compiler_identity() = 0;
  /// Returns the binary that `load` takes, or throws with the compiler's log.
  virtual std::string compile(const std::string& source) = 0;
  virtual OwnedHandle load(const std::string& binary) = 0;
  virtual Handle function(Handle module, const std::string& name) = 0;
  /// Returns whether parameter_bytes may be called.
  virtual bool knows_parameters() { return false; }
  virtual std::size_t parameter_bytes(Handle /*function*/, std::size_t /*index*/) {
    throw Error("this API does not describe a kernel's parameters");
  }
  virtual void launch(Handle stream, const KernelStart& start) = 0;

  /// Throws if the FFT library is missing.
  virtual void require_fft() = 0;
  /// Plans the transforms of so many meshes that lie end to end.
  virtual std::unique_ptr<StreamFft> plan_fft(const FftShape& shape, int meshes) = 0;

  /// Returns whether capture and launch_graph may be called.
  virtual bool has_graphs() { return false; }
  /// Returns a graph of what `work` puts into the stream, which does not run now.
  virtual OwnedHandle capture(Handle /*stream*/, const std::function<void()>& /*work*/) {
    throw Error("this API makes no graphs");
  }
  virtual void launch_graph(Handle /*stream*/, Handle /*graph*/) { throw Error("this API makes no graphs"); }

  virtual void cue_profiler(ProfilerCue /*cue*/) {}
};

/// Returns the back end that works through `runtime`.
std::unique_ptr<Backend> backend_on(std::unique_ptr<Runtime> runtime);

}  // namespace geryon
