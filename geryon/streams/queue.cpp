#include "geryon/streams/queue.h"

#include <cstring>
#include <utility>

namespace geryon {
namespace {

// So many sequences of at most so many commands make one graph, if enough others are ahead of them.
constexpr std::size_t sequences_in_a_group = 4;
constexpr int most_commands_to_hold = 8;
constexpr int sequences_ahead = 3;
// Past these counts the caches start over.
constexpr std::size_t most_graphs = 256;
constexpr std::size_t most_seen_once = 4096;

template <typename Plain>
Plain take(const char*& cursor) {
  Plain value;
  std::memcpy(&value, cursor, sizeof(value));
  cursor += sizeof(value);
  return value;
}

}  // namespace

// Branches go first: their many short launches would otherwise each wait for all blocks of a long one.
StreamQueue::StreamQueue(std::unique_ptr<Runtime> runtime)
    : runtime_(std::move(runtime)), trunk_(runtime_->make_stream(StreamPriority::least)) {
  for (Branch& branch : branches_) {
    branch = {runtime_->make_stream(StreamPriority::greatest), runtime_->make_event(EventUse::ordering),
              runtime_->make_event(EventUse::ordering)};
  }
}

void StreamQueue::drain() noexcept {
  try {
    runtime_->wait_for_stream(enter().stream);
  } catch (const std::exception&) {
    // A device that has failed says so again at the next call that may throw.
  }
}

StreamQueue::Entry StreamQueue::enter() {
  Visit visit = runtime_->make_current();
  sequences_in_a_row_ = 0;
  if (is_in_sequence_ || !held_.empty()) {
    is_in_sequence_ = false;
    commands_ = 0;
    release_held();
    issue_all(std::exchange(text_, {}));
  }
  return {std::move(visit), stream()};
}

void StreamQueue::launch(Handle function, unsigned blocks, unsigned block_size, const std::vector<Value>& arguments) {
  submit({Command::launch, function, nullptr, nullptr, blocks, block_size, arguments.size()}, arguments);
}

void StreamQueue::fill(void* address, unsigned char value, std::size_t bytes) {
  submit({Command::fill, nullptr, nullptr, address, bytes, value});
}

void StreamQueue::transform(const StreamFft& plan, void* data) { submit({Command::transform, nullptr, &plan, data}); }

void StreamQueue::submit(const Command& command, const std::vector<Value>& arguments) {
  if (!is_in_sequence_) {
    const Entry entry = enter();
    pointers_.clear();
    for (const Value& argument : arguments) pointers_.push_back(const_cast<void*>(argument.data));
    return issue(command);
  }
  ++commands_;
  text_.append(reinterpret_cast<const char*>(&command), sizeof(command));
  for (const Value& argument : arguments) {
    text_.append(reinterpret_cast<const char*>(&argument.bytes), sizeof(argument.bytes));
    text_.append(static_cast<const char*>(argument.data), argument.bytes);
  }
}

void StreamQueue::issue(const Command& command) {
  const bool follows_kernel = std::exchange(last_was_kernel_, command.kind == Command::launch);
  switch (command.kind) {
    case Command::launch:
      return runtime_->launch(stream(), {command.function, static_cast<unsigned>(command.count),
                                         static_cast<unsigned>(command.each), pointers_.data(), follows_kernel});
    case Command::fill:
      return runtime_->fill(stream(), command.address, static_cast<unsigned char>(command.each), command.count);
    case Command::transform:
      return command.plan->run(stream(), command.address);
    case Command::fork:
      return runtime_->record(trunk_.get(), branches_.at(command.count).forked.get());
    case Command::enter_branch:
      entered_ = &branches_.at(command.count);
      return runtime_->hold_until(entered_->stream.get(), entered_->forked.get());
    case Command::join: {
      const Branch& branch = branches_.at(command.count);
      entered_ = nullptr;
      runtime_->record(branch.stream.get(), branch.joined.get());
      return runtime_->hold_until(trunk_.get(), branch.joined.get());
    }
  }
}

void StreamQueue::issue_all(std::string_view text) {
  for (const char* cursor = text.data(); cursor != text.data() + text.size();) {
    const auto command = take<Command>(cursor);
    pointers_.resize(command.arguments);
    for (void*& pointer : pointers_) {
      const auto bytes = take<std::size_t>(cursor);
      pointer = const_cast<char*>(std::exchange(cursor, cursor + bytes));
    }
    issue(command);
  }
}

void StreamQueue::replay(std::string_view text) {
  key_ = text;
  auto found = graphs_.find(key_);
  if (found == graphs_.end()) {
    if (seen_once_.size() >= most_seen_once) seen_once_.clear();
    // Making a graph takes as long as many launches, and arguments that have come just once may never come again.
    if (text.empty() || seen_once_.insert(std::hash<std::string_view>{}(text)).second) return issue_all(text);
    if (graphs_.size() >= most_graphs) forget_graphs();
    last_was_kernel_ = false;
    found = graphs_.emplace(key_, runtime_->capture(trunk_.get(), [&] { issue_all(text); })).first;
  }
  runtime_->launch_graph(trunk_.get(), found->second.get());
  last_was_kernel_ = false;
}

void StreamQueue::release_held() {
  const std::vector<std::size_t> ends = std::exchange(held_, {});
  if (ends.empty()) return;
  const std::string text = text_.substr(0, ends.back());
  text_.erase(0, ends.back());
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    replay(std::string_view(text).substr(start, end - start));
    start = end;
  }
}

void StreamQueue::start_sequence() {
  // An inner sequence ends the outer one, which may hold a fork. A graph must not have that without its branch.
  if (is_in_sequence_) static_cast<void>(enter());
  is_in_sequence_ = runtime_->has_graphs();
}

void StreamQueue::end_sequence() {
  if (!std::exchange(is_in_sequence_, false)) return;

  const bool may_wait = std::exchange(commands_, 0) <= most_commands_to_hold && ++sequences_in_a_row_ > sequences_ahead;
  held_.push_back(text_.size());
  if (may_wait && held_.size() < sequences_in_a_group) return;
  if (may_wait) held_ = {text_.size()};
  const Visit visit = runtime_->make_current();
  release_held();
}

}  // namespace geryon
