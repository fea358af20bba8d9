#include "geryon/cuda/queue.h"

#include <cstring>
#include <utility>

namespace geryon {
namespace {

// A graph of fewer commands is no quicker than they are.
constexpr int fewest_commands = 2;
// Past these counts the caches start over.
constexpr std::size_t most_graphs = 256;
constexpr std::size_t most_seen_once = 4096;
// This is CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY, which headers before CUDA 11.7 lack.
constexpr unsigned long long keeps_priorities = 8;

template <typename Plain>
Plain take(char*& cursor) {
  Plain value;
  std::memcpy(&value, cursor, sizeof(value));
  cursor += sizeof(value);
  return value;
}

}  // namespace

CudaQueue::CudaQueue(CUdevice device) : device_(device) {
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
  cuda().cuCtxSetCurrent(context_);
  forget_graphs();
  for (CUevent event : {forked_, joined_}) {
    if (event != nullptr) cuda().cuEventDestroy(event);
  }
  for (CUstream owned : {trunk_, branch_}) {
    if (owned != nullptr) cuda().cuStreamDestroy(owned);
  }
  cuda().cuDevicePrimaryCtxRelease(device_);
}

CUstream CudaQueue::enter() {
  cuda().cuCtxSetCurrent(context_);
  if (std::exchange(is_in_sequence_, false)) {
    commands_ = 0;
    std::string text = std::exchange(text_, {});
    issue_all(text);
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

void CudaQueue::issue(const Command& command) {
  switch (command.kind) {
    case Command::launch:
      return check(
          cuda().cuLaunchKernel(command.function, static_cast<unsigned>(command.count), 1, 1,
                                static_cast<unsigned>(command.each), 1, 1, 0, stream(), pointers_.data(), nullptr),
          "launch");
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

void CudaQueue::issue_all(std::string& text) {
  for (char* cursor = text.data(); cursor != text.data() + text.size();) {
    const auto command = take<Command>(cursor);
    pointers_.resize(command.arguments);
    for (void*& pointer : pointers_) {
      const auto bytes = take<std::size_t>(cursor);
      pointer = std::exchange(cursor, cursor + bytes);
    }
    issue(command);
  }
}

CUgraphExec CudaQueue::capture(std::string& text) {
  CUgraph graph = nullptr;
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

void CudaQueue::end_sequence() {
  if (!is_in_sequence_) return;
  auto found = graphs_.find(text_);
  if (found == graphs_.end()) {
    if (seen_once_.size() >= most_seen_once) seen_once_.clear();
    // Making a graph takes as long as many launches, and arguments that have come just once may never come again.
    if (commands_ < fewest_commands || seen_once_.insert(std::hash<std::string>{}(text_)).second) {
      enter();
      return;
    }
  }
  is_in_sequence_ = false;
  commands_ = 0;
  std::string text = std::exchange(text_, {});
  enter();
  if (found == graphs_.end()) {
    if (graphs_.size() >= most_graphs) forget_graphs();
    CUgraphExec graph = capture(text);
    found = graphs_.emplace(text, graph).first;
  }
  check(cuda().cuGraphLaunch(found->second, trunk_), "launch a graph");
  // The next text reuses the memory.
  text.clear();
  text_.swap(text);
}

void CudaQueue::forget_graphs() {
  for (const auto& [text, graph] : graphs_) cuda().cuGraphExecDestroy(graph);
  graphs_.clear();
}

}  // namespace geryon
