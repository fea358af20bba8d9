#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "geryon/streams/runtime.h"

namespace geryon {

/// Owns an open device and its streams. Everything made on it shares ownership.
///
/// Where there are graphs, a sequence's commands are written down in place of being issued. A sequence whose text has
/// come before is replayed as a graph. The text holds every address and argument, so a graph can never be out of date.
/// While the device has work, a few short sequences are held back and replayed as one, since it pauses between two
/// graphs.
class StreamQueue : public Resource {
 public:
  /// Points to the bytes of one kernel argument.
  struct Value {
    const void* data;
    std::size_t bytes;
  };

  /// Holds the stream in use, and keeps the device current.
  struct Entry {
    Visit visit;
    Handle stream;
  };

  /// The runtime's device must be current.
  explicit StreamQueue(std::unique_ptr<Runtime> runtime);
  ~StreamQueue() override { last_visit_ = runtime_->make_current(); }

  Runtime& runtime() const { return *runtime_; }
  /// Prepares for a direct call of the runtime. It makes the device current, and ends any sequence by issuing its
  /// commands one by one.
  [[nodiscard]] Entry enter();
  /// Does the same for another library, whose kernels the next launch must not overlap.
  Handle lend() {
    Handle lent = enter().stream;
    last_was_kernel_ = false;
    return lent;
  }
  /// Waits for all work and ignores its errors, as a destructor must.
  void drain() noexcept;

  // These do what their namesakes in Backend do.
  void launch(Handle function, unsigned blocks, unsigned block_size, const std::vector<Value>& arguments);
  void fill(void* address, unsigned char value, std::size_t bytes);
  void transform(const StreamFft& plan, void* data);
  void fork(std::size_t branch) { submit({Command::fork, nullptr, nullptr, nullptr, branch}); }
  void enter_branch(std::size_t branch) { submit({Command::enter_branch, nullptr, nullptr, nullptr, branch}); }
  void join(std::size_t branch) { submit({Command::join, nullptr, nullptr, nullptr, branch}); }
  void start_sequence();
  void end_sequence();

  /// Destroys all graphs, as is needed when a plan that they may use goes away.
  void forget_graphs() { graphs_.clear(); }

 private:
  /// It has no padding, since it is compared as bytes. A launch is followed by each argument's size and bytes.
  struct Command {
    enum Kind : std::size_t { launch, fill, transform, fork, enter_branch, join } kind;
    Handle function = nullptr;
    const StreamFft* plan = nullptr;
    void* address = nullptr;
    /// These are the blocks and their size, or the bytes to fill and their value, or the branch.
    std::size_t count = 0;
    std::size_t each = 0;
    std::size_t arguments = 0;
  };

  struct Branch {
    OwnedHandle stream{nullptr, nullptr};
    OwnedHandle forked{nullptr, nullptr};
    OwnedHandle joined{nullptr, nullptr};
  };

  void submit(const Command& command, const std::vector<Value>& arguments = {});
  void issue(const Command& command);
  void issue_all(std::string_view text);
  /// Launches `text` as a graph if it has come before, and otherwise issues its commands.
  void replay(std::string_view text);
  /// Replays the sequences that have been held back, one by one.
  void release_held();
  Handle stream() const { return entered_ != nullptr ? entered_->stream.get() : trunk_.get(); }

  std::unique_ptr<Runtime> runtime_;
  /// This lasts while the members after it go.
  Visit last_visit_{nullptr, nullptr};
  OwnedHandle trunk_;
  std::array<Branch, most_branches> branches_;
  const Branch* entered_ = nullptr;
  bool last_was_kernel_ = false;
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
  std::unordered_map<std::string, OwnedHandle> graphs_;
};

}  // namespace geryon
