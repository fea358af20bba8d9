// The back end of CUDA and of HIP, over the Runtime of either.
#include <mutex>
#include <utility>

#include "geryon/streams/queue.h"

namespace geryon {
namespace {

/// Owns a handle, and releases it once the queue has no more use for it.
class Owned {
 public:
  Owned(std::shared_ptr<StreamQueue> queue, OwnedHandle handle)
      : queue_(std::move(queue)), handle_(std::move(handle)) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    const Visit visit = queue_->runtime().make_current();
    queue_->drain();
    handle_.reset();
  }

  Handle get() const { return handle_.get(); }
  StreamQueue& queue() const { return *queue_; }

 private:
  std::shared_ptr<StreamQueue> queue_;
  OwnedHandle handle_;
};

struct StreamMemory : Memory {
  StreamMemory(std::shared_ptr<StreamQueue> queue, OwnedHandle memory)
      : owned(std::move(queue), std::move(memory)), address(static_cast<std::byte*>(owned.get())) {}
  Owned owned;
  std::byte* address;
};

std::byte* const& address_of(const Memory& memory) { return static_cast<const StreamMemory&>(memory).address; }

struct StreamPinnedMemory : PinnedMemory {
  StreamPinnedMemory(std::shared_ptr<StreamQueue> queue, OwnedHandle memory)
      : owned(std::move(queue), std::move(memory)) {}
  std::byte* data() override { return static_cast<std::byte*>(owned.get()); }
  Owned owned;
};

/// The binary outlasts the module, since HIP does not promise to copy it.
struct LoadedModule {
  LoadedModule(const std::shared_ptr<StreamQueue>& queue, std::string code)
      : binary(std::move(code)), owned(queue, queue->runtime().load(binary)) {}
  std::string binary;
  Owned owned;
};

class StreamFunction : public Function {
 public:
  StreamFunction(std::shared_ptr<LoadedModule> module, const std::string& name)
      : module_(std::move(module)), queue_(module_->owned.queue()), checks_sizes_(queue_.runtime().knows_parameters()) {
    const StreamQueue::Entry entry = queue_.enter();
    function_ = queue_.runtime().function(module_->owned.get(), name);
  }

  void launch(std::size_t blocks, int block_size, const Argument* arguments, std::size_t count) override {
    static std::byte* const null_address = nullptr;
    values_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      const Argument& argument = arguments[index];
      if (argument.kind == Argument::Kind::memory) {
        values_[index] = {argument.memory != nullptr ? &address_of(*argument.memory) : &null_address, sizeof(void*)};
      } else {
        if (checks_sizes_) check_size(index, argument.bytes);
        values_[index] = {argument.value, argument.bytes};
      }
    }
    queue_.launch(function_, static_cast<unsigned>(blocks), block_size, values_);
  }

 private:
  // Throws if a value's size differs from the parameter's.
  void check_size(std::size_t index, std::size_t bytes) {
    if (sizes_.size() <= index) sizes_.resize(index + 1);
    if (sizes_[index] == 0) {
      const StreamQueue::Entry entry = queue_.enter();
      sizes_[index] = queue_.runtime().parameter_bytes(function_, index);
    }
    if (sizes_[index] != bytes) throw Error("argument " + std::to_string(index + 1) + " has the wrong size");
  }

  std::shared_ptr<LoadedModule> module_;
  StreamQueue& queue_;
  bool checks_sizes_;
  Handle function_ = nullptr;
  std::vector<StreamQueue::Value> values_;
  std::vector<std::size_t> sizes_;
};

class StreamModule : public Module {
 public:
  StreamModule(const std::shared_ptr<StreamQueue>& queue, std::string binary) {
    const StreamQueue::Entry entry = queue->enter();
    module_ = std::make_shared<LoadedModule>(queue, std::move(binary));
  }

  std::unique_ptr<Function> function(const std::string& name) override {
    return std::make_unique<StreamFunction>(module_, name);
  }
  std::string binary() override { return module_->binary; }

 private:
  std::shared_ptr<LoadedModule> module_;
};

class StreamFftPlan : public FftPlan {
 public:
  StreamFftPlan(std::shared_ptr<StreamQueue> queue, const FftShape& shape)
      : queue_(std::move(queue)), shape_(shape), fft_(queue_->runtime().plan_fft(shape, 1)) {}
  ~StreamFftPlan() override {
    const Visit visit = queue_->runtime().make_current();
    queue_->drain();
    queue_->forget_graphs();
    of_pair_.reset();
    fft_.reset();
  }

  void enqueue(Memory& data) override { queue_->transform(*fft_, address_of(data)); }
  void plan_pair() override {
    if (of_pair_) return;
    const Visit visit = queue_->runtime().make_current();
    of_pair_ = queue_->runtime().plan_fft(shape_, 2);
  }
  void enqueue_pair(Memory& data) override {
    plan_pair();
    queue_->transform(*of_pair_, address_of(data));
  }

 private:
  std::shared_ptr<StreamQueue> queue_;
  FftShape shape_;
  std::unique_ptr<StreamFft> fft_;
  std::unique_ptr<StreamFft> of_pair_;
};

class StreamBackend : public Backend {
 public:
  explicit StreamBackend(std::unique_ptr<Runtime> runtime)
      : queue_(std::make_shared<StreamQueue>(std::move(runtime))),
        runtime_(queue_->runtime()),
        start_(queue_, runtime_.make_event(EventUse::timing)),
        stop_(queue_, runtime_.make_event(EventUse::timing)),
        mark_(queue_, runtime_.make_event(EventUse::ordering)) {}

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    const StreamQueue::Entry entry = queue_->enter();
    OwnedHandle memory = runtime_.allocate(bytes);
    return memory ? std::make_unique<StreamMemory>(queue_, std::move(memory)) : nullptr;
  }
  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) override {
    const StreamQueue::Entry entry = queue_->enter();
    return std::make_unique<StreamPinnedMemory>(queue_, runtime_.allocate_pinned(bytes));
  }
  std::size_t largest_allocation() override {
    const StreamQueue::Entry entry = queue_->enter();
    return runtime_.free_bytes();
  }

  void enqueue_write(Memory& to, std::size_t offset, const void* from, std::size_t bytes) override {
    runtime_.write(queue_->enter().stream, address_of(to) + offset, from, bytes);
  }
  void enqueue_read(void* to, const Memory& from, std::size_t offset, std::size_t bytes) override {
    runtime_.read(queue_->enter().stream, to, address_of(from) + offset, bytes);
  }
  void enqueue_fill(Memory& memory, std::size_t offset, unsigned char value, std::size_t bytes) override {
    queue_->fill(address_of(memory) + offset, value, bytes);
  }
  void enqueue_copy(Memory& to, const Memory& from, std::size_t bytes) override {
    runtime_.copy(queue_->enter().stream, address_of(to), address_of(from), bytes);
  }
  void finish() override { runtime_.wait_for_stream(queue_->enter().stream); }
  void enqueue_mark() override { record(mark_); }
  void wait_for_mark() override {
    const Visit visit = runtime_.make_current();
    runtime_.wait_for_event(mark_.get());
  }
  void fork(std::size_t branch) override { queue_->fork(branch); }
  void enter_branch(std::size_t branch) override { queue_->enter_branch(branch); }
  void join(std::size_t branch) override { queue_->join(branch); }
  void start_sequence() override { queue_->start_sequence(); }
  void end_sequence() override { queue_->end_sequence(); }
  std::byte* address(const Memory& memory) override { return address_of(memory); }
  Visit visit() override { return runtime_.make_current(); }
  void* stream() override { return queue_->lend(); }

  std::string compiler_identity() override { return runtime_.compiler_identity(); }
  std::unique_ptr<Module> compile(const std::string& source) override { return load(runtime_.compile(source)); }
  std::unique_ptr<Module> load(const std::string& binary) override {
    const std::scoped_lock lock(queue_mutex_);
    return std::make_unique<StreamModule>(queue_, binary);
  }

  bool transforms_pairs() override { return true; }
  void require_fft() override { runtime_.require_fft(); }
  std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) override {
    const Visit visit = runtime_.make_current();
    {
      const std::scoped_lock lock(queue_mutex_);
      const StreamQueue::Entry entry = queue_->enter();
    }
    return std::make_unique<StreamFftPlan>(queue_, shape);
  }

  void cue_profiler(ProfilerCue cue) override {
    const StreamQueue::Entry entry = queue_->enter();
    runtime_.cue_profiler(cue);
  }
  void start_clock() override { record(start_); }
  double stop_clock() override {
    const Visit visit = runtime_.make_current();
    record(stop_);
    runtime_.wait_for_event(stop_.get());
    return 1e-3 * runtime_.milliseconds_between(start_.get(), stop_.get());
  }

 private:
  void record(const Owned& event) { runtime_.record(queue_->enter().stream, event.get()); }

  std::shared_ptr<StreamQueue> queue_;
  Runtime& runtime_;
  /// This guards the queue while several threads build programs.
  std::mutex queue_mutex_;
  Owned start_;
  Owned stop_;
  Owned mark_;
};

}  // namespace

std::unique_ptr<Backend> backend_on(std::unique_ptr<Runtime> runtime) {
  const Visit visit = runtime->make_current();
  return std::make_unique<StreamBackend>(std::move(runtime));
}

}  // namespace geryon
