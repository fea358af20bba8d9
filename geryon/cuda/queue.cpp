#include "geryon/cuda/queue.h"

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
// This is CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY, which headers before CUDA 11.7 lack.
constexpr unsigned long long keeps_priorities = 8;

template <typename Plain>
Plain take(const char*& cursor) {
  Plain value;
  std::memcpy(&value, cursor, sizeof(value));
  cursor += sizeof(value);
  return value;
}

}  // namespace

CudaQueue::CudaQueue(CUdevice device, [[maybe_unused]] int target) : device_(device) {
#if CUDA_VERSION >= 12030
  // CUDA calls this programmatic dependent launch. Hopper has it, and graphs keep it from CUDA 12.3 on.
  int version = 0;
  check(cuda().cuDriverGetVersion(&version), "query the driver");
  starts_early_ = target >= 90 && version >= 12030 && cuda().launch_with_attributes != nullptr;
#endif
  check(cuda().cuDevicePrimaryCtxRetain(&context_, device), "open the device");
  enter();
  try {
    // The branch goes first: its many short launches would otherwise each wait for all blocks of a long one.
    int least = 0;
    int greatest = 0;
    check(cuda().cuCtxGetStreamPriorityRange(&least, &greatest), "create a stream");
    check(cuda().cuStreamCreateWithPriority(&trunk_, CU_STREAM_NON_BLOCKING, least), "create a stream");
    check(cuda().cuStreamCreateWithPriority(&branch_, CU_STREAM_NON_BLOCKING, greatest), "create a stream");
    for (CUevent* event : {&forked_, &joined_})
      check(cuda().cuEventCreate(event, CU_EVENT_DISABLE_TIMING), "create an event");
  } catch (const Error&) {
    close();
    throw;
  }
}

void CudaQueue::close() {
  make_current();
  forget_graphs();
  for (CUevent event : {forked_, joined_}) {
    if (event != nullptr) cuda().cuEventDestroy(event);
  }
  for (CUstream owned : {trunk_, branch_}) {
    if (owned != nullptr) cuda().cuStreamDestroy(owned);
  }
  cuda().cuDevicePrimaryCtxRelease(device_);
}

void CudaQueue::make_current() const { cuda().cuCtxSetCurrent(context_); }

CUstream CudaQueue::enter() {
  make_current();
  sequences_in_a_row_ = 0;
  if (is_in_sequence_ || !held_.empty()) {
    is_in_sequence_ = false;
    commands_ = 0;
    release_held();
    issue_all(std::exchange(text_, {}));
  }
  return stream();
}

void CudaQueue::launch(CUfunction function, unsigned blocks, unsigned block_size, const std::vector<Value>& arguments) {
  submit({Command::launch, function, nullptr, 0, blocks, block_size, arguments.size()}, arguments);
}

void CudaQueue::fill(CUdeviceptr address, unsigned char value, std::size_t bytes) {
  submit({Command::fill, nullptr, nullptr, address, bytes, value});
}

void CudaQueue::transform(const CudaFft& plan, CUdeviceptr data) { submit({Command::transform, nullptr, &plan, data}); }

void CudaQueue::submit(const Command& command, const std::vector<Value>& arguments) {
  if (!is_in_sequence_) {
    enter();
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

CUresult CudaQueue::start_kernel(const Command& command, [[maybe_unused]] bool follows_kernel) {
  const auto blocks = static_cast<unsigned>(command.count);
  const auto block_size = static_cast<unsigned>(command.each);
#if CUDA_VERSION >= 12030
  if (starts_early_ && follows_kernel) {
    CUlaunchAttribute early{};
    early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    early.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig launch{blocks, 1, 1, block_size, 1, 1, 0, stream(), &early, 1};
    return cuda().launch_with_attributes(&launch, command.function, pointers_.data(), nullptr);
  }
#endif
  return cuda().cuLaunchKernel(command.function, blocks, 1, 1, block_size, 1, 1, 0, stream(), pointers_.data(),
                               nullptr);
}

void CudaQueue::issue(const Command& command) {
  const bool follows_kernel = std::exchange(last_was_kernel_, command.kind == Command::launch);
  switch (command.kind) {
    case Command::launch:
      return check(start_kernel(command, follows_kernel), "launch");
    case Command::fill:
      return check(
          cuda().cuMemsetD8Async(command.address, static_cast<unsigned char>(command.each), command.count, stream()),
          "fill memory");
    case Command::transform:
      return command.plan->run(stream(), command.address);
    case Command::fork:
      return check(cuda().cuEventRecord(forked_, trunk_), "record an event");
    case Command::enter_branch:
      is_on_branch_ = true;
      return check(cuda().cuStreamWaitEvent(branch_, forked_, 0), "wait for an event");
    case Command::join:
      is_on_branch_ = false;
      check(cuda().cuEventRecord(joined_, branch_), "record an event");
      return check(cuda().cuStreamWaitEvent(trunk_, joined_, 0), "wait for an event");
  }
}

void CudaQueue::issue_all(std::string_view text) {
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

CUgraphExec CudaQueue::capture(std::string_view text) {
  CUgraph graph = nullptr;
  last_was_kernel_ = false;
  check(cuda().cuStreamBeginCapture(trunk_, CU_STREAM_CAPTURE_MODE_RELAXED), "start a graph");
  try {
    issue_all(text);
  } catch (const Error&) {
    cuda().cuStreamEndCapture(trunk_, &graph);
    throw;
  }
  check(cuda().cuStreamEndCapture(trunk_, &graph), "end a graph");
  CUgraphExec runnable = nullptr;
  CUresult result = cuda().cuGraphInstantiateWithFlags(&runnable, graph, keeps_priorities);
  // A driver that is older than the flag refuses it.
  if (result == CUDA_ERROR_INVALID_VALUE) result = cuda().cuGraphInstantiateWithFlags(&runnable, graph, 0);
  cuda().cuGraphDestroy(graph);
  check(result, "make a graph");
  return runnable;
}

void CudaQueue::replay(std::string_view text) {
  key_ = text;
  auto found = graphs_.find(key_);
  if (found == graphs_.end()) {
    if (seen_once_.size() >= most_seen_once) seen_once_.clear();
    // Making a graph takes as long as many launches, and arguments that have come just once may never come again.
    if (text.empty() || seen_once_.insert(std::hash<std::string_view>{}(text)).second) return issue_all(text);
    if (graphs_.size() >= most_graphs) forget_graphs();
    found = graphs_.emplace(key_, capture(text)).first;
  }
  check(cuda().cuGraphLaunch(found->second, trunk_), "launch a graph");
  last_was_kernel_ = false;
}

void CudaQueue::release_held() {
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

void CudaQueue::end_sequence() {
  if (!std::exchange(is_in_sequence_, false)) return;

  const bool may_wait = std::exchange(commands_, 0) <= most_commands_to_hold && ++sequences_in_a_row_ > sequences_ahead;
  held_.push_back(text_.size());
  if (may_wait && held_.size() < sequences_in_a_group) return;
  if (may_wait) held_ = {text_.size()};
  make_current();
  release_held();
}

void CudaQueue::forget_graphs() {
  for (const auto& [text, graph] : graphs_) cuda().cuGraphExecDestroy(graph);
  graphs_.clear();
}

}  // namespace geryon
