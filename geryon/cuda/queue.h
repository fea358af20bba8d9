#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "geryon/backend.h"
#include "geryon/cuda/driver.h"
#include "geryon/cuda/fft.h"

namespace geryon {

/// Owns a device's primary context and two streams. Everything made on it shares ownership.
///
/// Within a sequence, commands are written down in place of being issued. A sequence whose text has come before is
/// replayed as a graph. The text holds every address and argument, so a graph can never be out of date. While
/// the device has work, a few short sequences are held back and replayed as one, since it pauses between two graphs.
class CudaQueue : public Resource {
 public:
  /// Points to the bytes of one kernel argument.
  struct Value {
    const void* data;
    std::size_t bytes;
  };

  /// Opens the device. `target` is the compute capability that kernels are compiled for.
  CudaQueue(CUdevice device, int target);
  ~CudaQueue() override { close(); }

  /// Prepares for a direct call of the driver, and returns the stream in use. It makes the context current, as another
  /// instance or thread may have changed that, and ends any sequence by issuing its commands one by one.
  CUstream enter();
  /// Makes the context current and leaves the commands alone, so any thread may call it.
  void make_current() const;

  /// Returns whether a kernel is started while the one before it is still ending, which hides part of a launch's
  /// latency. Every kernel must then begin with `prologue`, which waits for that one's results.
  bool starts_early() const { return starts_early_; }
  static constexpr const char* prologue = R"(asm volatile("griddepcontrol.wait;" ::: "memory");)";

  // These do what their namesakes in Backend do.
  void launch(CUfunction function, unsigned blocks, unsigned block_size, const std::vector<Value>& arguments);
  void fill(CUdeviceptr address, unsigned char value, std::size_t bytes);
  void transform(const CudaFft& plan, CUdeviceptr data);
  void fork() { submit({Command::fork}); }
  void enter_branch() { submit({Command::enter_branch}); }
  void join() { submit({Command::join}); }
  void start_sequence() { is_in_sequence_ = true; }
  void end_sequence();

  /// Destroys all graphs, as is needed when a plan that they may use goes away.
  void forget_graphs();

 private:
  /// It has no padding, since it is compared as bytes. A launch is followed by each argument's size and bytes.
  struct Command {
    enum Kind : std::size_t { launch, fill, transform, fork, enter_branch, join } kind;
    CUfunction function = nullptr;
    const CudaFft* plan = nullptr;
    CUdeviceptr address = 0;
    /// These are the blocks and their size, or the bytes to fill and their value.
    std::size_t count = 0;
    std::size_t each = 0;
    std::size_t arguments = 0;
  };

  void submit(const Command& command, const std::vector<Value>& arguments = {});
  void issue(const Command& command);
  CUresult start_kernel(const Command& command, bool follows_kernel);
  void issue_all(std::string_view text);
  /// Launches `text` as a graph if it has come before, and otherwise issues its commands.
  void replay(std::string_view text);
  /// Replays the sequences that have been held back, one by one.
  void release_held();
  CUgraphExec capture(std::string_view text);
  void close();
  CUstream stream() const { return is_on_branch_ ? branch_ : trunk_; }

  CUdevice device_;
  CUcontext context_ = nullptr;
  CUstream trunk_ = nullptr;
  CUstream branch_ = nullptr;
  CUevent forked_ = nullptr;
  CUevent joined_ = nullptr;
  bool starts_early_ = false;
  bool last_was_kernel_ = false;
  bool is_on_branch_ = false;
  bool is_in_sequence_ = false;
  std::string text_;
  int commands_ = 0;
  /// These are the ends, in `text_`, of the whole sequences that have been held back.
  std::vector<std::size_t> held_;
  /// This counts the sequences since the last direct call, any of which may have been a wait.
  int sequences_in_a_row_ = 0;
  std::string key_;
  std::vector<void*> pointers_;
  std::unordered_set<std::size_t> seen_once_;
  std::unordered_map<std::string, CUgraphExec> graphs_;
};

}  // namespace geryon
