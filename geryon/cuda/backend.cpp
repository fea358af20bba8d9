// The CUDA back end, on the driver API.
#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include "geryon/backend.h"
#include "geryon/cuda/fft.h"
#include "geryon/cuda/nvrtc.h"
#include "geryon/cuda/queue.h"
#include "geryon/source.h"

namespace geryon {
namespace {

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(cuda().cuDeviceGetAttribute(&value, which, device), "query a device");
  return value;
}

int capability_of(CUdevice device) {
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(cuda().cuDeviceGet(&device, index), "find a device");
  return device;
}

/// Owns a handle, and releases it once the queue has no more use for it.
template <typename Handle>
class Owned {
 public:
  using Release = CUresult (*)(Handle);
  Owned(std::shared_ptr<CudaQueue> queue, Handle handle, Release release)
      : queue_(std::move(queue)), handle_(handle), release_(release) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    cuda().cuStreamSynchronize(queue_->enter());
    release_(handle_);
  }

  const Handle& get() const { return handle_; }
  CudaQueue& queue() const { return *queue_; }

 private:
  std::shared_ptr<CudaQueue> queue_;
  Handle handle_;
  Release release_;
};

struct CudaMemory : Memory {
  CudaMemory(std::shared_ptr<CudaQueue> queue, CUdeviceptr start)
      : address(std::move(queue), start, cuda().cuMemFree) {}
  Owned<CUdeviceptr> address;
};

const CUdeviceptr& address_of(const Memory& memory) { return static_cast<const CudaMemory&>(memory).address.get(); }

struct CudaPinnedMemory : PinnedMemory {
  CudaPinnedMemory(std::shared_ptr<CudaQueue> queue, void* start)
      : address(std::move(queue), start, cuda().cuMemFreeHost) {}
  std::byte* data() override { return static_cast<std::byte*>(address.get()); }
  Owned<void*> address;
};

class CudaFunction : public Function {
 public:
  CudaFunction(std::shared_ptr<Owned<CUmodule>> module, const std::string& name) : module_(std::move(module)) {
    module_->queue().enter();
    check(cuda().cuModuleGetFunction(&function_, module_->get(), name.c_str()), "find the kernel");
  }

  void launch(std::size_t blocks, int block_size, const Argument* arguments, std::size_t count) override {
    static const CUdeviceptr null_address = 0;
    values_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      const Argument& argument = arguments[index];
      if (argument.kind == Argument::Kind::memory) {
        values_[index] = {argument.memory != nullptr ? &address_of(*argument.memory) : &null_address,
                          sizeof(CUdeviceptr)};
      } else {
        check_size(index, argument.bytes);
        values_[index] = {argument.value, argument.bytes};
      }
    }
    module_->queue().launch(function_, static_cast<unsigned>(blocks), block_size, values_);
  }

 private:
  // Throws if a value's size differs from the parameter's. Drivers before CUDA 12.4 cannot tell, and are not asked.
  void check_size(std::size_t index, std::size_t bytes) {
    if (cuda().parameter_info == nullptr) return;
    if (sizes_.size() <= index) sizes_.resize(index + 1);
    std::size_t offset = 0;
    if (sizes_[index] == 0) {
      module_->queue().enter();
      check(cuda().parameter_info(function_, index, &offset, &sizes_[index]), "read a parameter");
    }
    if (sizes_[index] != bytes) throw Error("argument " + std::to_string(index + 1) + " has the wrong size");
  }

  std::shared_ptr<Owned<CUmodule>> module_;
  CUfunction function_ = nullptr;
  std::vector<CudaQueue::Value> values_;
  std::vector<std::size_t> sizes_;
};

class CudaModule : public Module {
 public:
  CudaModule(const std::shared_ptr<CudaQueue>& queue, std::string binary) : binary_(std::move(binary)) {
    queue->enter();
    CUmodule module = nullptr;
    check(cuda().cuModuleLoadData(&module, binary_.c_str()), "load compiled code (is the driver older than NVRTC?)");
    module_ = std::make_shared<Owned<CUmodule>>(queue, module, cuda().cuModuleUnload);
  }

  std::unique_ptr<Function> function(const std::string& name) override {
    return std::make_unique<CudaFunction>(module_, name);
  }
  std::string binary() override { return binary_; }

 private:
  std::string binary_;
  std::shared_ptr<Owned<CUmodule>> module_;
};

class CudaFftPlan : public FftPlan {
 public:
  CudaFftPlan(std::shared_ptr<CudaQueue> queue, const FftShape& shape)
      : queue_(std::move(queue)), shape_(shape), fft_(shape, 1) {}
  ~CudaFftPlan() override {
    cuda().cuStreamSynchronize(queue_->enter());
    queue_->forget_graphs();
  }

  void enqueue(Memory& data) override { queue_->transform(fft_, address_of(data)); }
  void plan_pair() override {
    if (of_pair_) return;
    queue_->make_current();
    of_pair_.emplace(shape_, 2);
  }
  void enqueue_pair(Memory& data) override { queue_->transform(of_pair_.value(), address_of(data)); }

 private:
  std::shared_ptr<CudaQueue> queue_;
  FftShape shape_;
  CudaFft fft_;
  std::optional<CudaFft> of_pair_;
};

class CudaBackend : public Backend {
 public:
  explicit CudaBackend(CUdevice device)
      : capability_(capability_of(device)),
        queue_(std::make_shared<CudaQueue>(device, nvrtc::target_for(capability_))),
        start_(make_event()),
        stop_(make_event()),
        mark_(make_event(CU_EVENT_DISABLE_TIMING)) {}

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    queue_->enter();
    CUdeviceptr address = 0;
    const CUresult result = cuda().cuMemAlloc(&address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
    check(result, "allocate memory");
    return std::make_unique<CudaMemory>(queue_, address);
  }

  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) override {
    queue_->enter();
    void* address = nullptr;
    check(cuda().cuMemAllocHost(&address, bytes), "allocate page-locked memory");
    return std::make_unique<CudaPinnedMemory>(queue_, address);
  }

  std::size_t largest_allocation() override {
    queue_->enter();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cuda().cuMemGetInfo(&free, &total), "query free memory");
    return free;
  }

  void enqueue_write(Memory& to, std::size_t offset, const void* from, std::size_t bytes) override {
    check(cuda().cuMemcpyHtoDAsync(address_of(to) + offset, from, bytes, queue_->enter()), "copy to the device");
  }
  void enqueue_read(void* to, const Memory& from, std::size_t offset, std::size_t bytes) override {
    check(cuda().cuMemcpyDtoHAsync(to, address_of(from) + offset, bytes, queue_->enter()), "copy to the host");
  }
  void enqueue_fill(Memory& memory, std::size_t offset, unsigned char value, std::size_t bytes) override {
    queue_->fill(address_of(memory) + offset, value, bytes);
  }
  void enqueue_copy(Memory& to, const Memory& from, std::size_t bytes) override {
    check(cuda().cuMemcpyDtoDAsync(address_of(to), address_of(from), bytes, queue_->enter()), "copy memory");
  }
  void finish() override { check(cuda().cuStreamSynchronize(queue_->enter()), "finish its work"); }
  void enqueue_mark() override { record(mark_); }
  void wait_for_mark() override { check(cuda().cuEventSynchronize(mark_.get()), "finish its work"); }
  void fork() override { queue_->fork(); }
  void enter_branch() override { queue_->enter_branch(); }
  void join() override { queue_->join(); }
  void start_sequence() override { queue_->start_sequence(); }
  void end_sequence() override { queue_->end_sequence(); }
  std::byte* address(const Memory& memory) override {
    return reinterpret_cast<std::byte*>(address_of(memory));  // NOLINT(performance-no-int-to-ptr): CUDA's own type
  }

  std::string compiler_identity() override {
    return nvrtc::identity() + " sm_" + std::to_string(capability_) + (queue_->starts_early() ? " early" : "");
  }
  std::unique_ptr<Module> compile(const std::string& source) override {
    return load(
        nvrtc::compile(queue_->starts_early() ? with_prologue(source, CudaQueue::prologue) : source, capability_));
  }
  std::unique_ptr<Module> load(const std::string& binary) override {
    const std::scoped_lock lock(queue_mutex_);
    return std::make_unique<CudaModule>(queue_, binary);
  }

  bool transforms_pairs() override { return true; }
  void require_fft() override { CudaFft::require(); }
  std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) override {
    {
      const std::scoped_lock lock(queue_mutex_);
      queue_->enter();
    }
    return std::make_unique<CudaFftPlan>(queue_, shape);
  }

  void cue_profiler(ProfilerCue cue) override {
    queue_->enter();
    check(cuda().file.function<CUresult (*)()>(cue == ProfilerCue::start ? "cuProfilerStart" : "cuProfilerStop")(),
          "cue the profiler");
  }
  void start_clock() override { record(start_); }
  double stop_clock() override {
    float milliseconds = 0;
    record(stop_);
    check(cuda().cuEventSynchronize(stop_.get()), "finish its work");
    check(cuda().elapsed_time(&milliseconds, start_.get(), stop_.get()), "read an event");
    return 1e-3 * milliseconds;
  }

 private:
  void record(const Owned<CUevent>& event) {
    check(cuda().cuEventRecord(event.get(), queue_->enter()), "record an event");
  }

  Owned<CUevent> make_event(unsigned flags = CU_EVENT_DEFAULT) const {
    CUevent event = nullptr;
    check(cuda().cuEventCreate(&event, flags), "create an event");
    return {queue_, event, cuda().cuEventDestroy};
  }

  int capability_;
  std::shared_ptr<CudaQueue> queue_;
  /// This guards the queue while several threads build programs.
  std::mutex queue_mutex_;
  Owned<CUevent> start_;
  Owned<CUevent> stop_;
  Owned<CUevent> mark_;
};

std::vector<DeviceInfo> list_devices() {
  check(cuda().cuInit(0), "start");
  int count = 0;
  int version = 0;
  check(cuda().cuDeviceGetCount(&count), "count devices");
  check(cuda().cuDriverGetVersion(&version), "query the driver");
  if (count == 0) throw Error("the driver reports no device; check CUDA_VISIBLE_DEVICES");

  std::vector<DeviceInfo> devices(count);
  for (int index = 0; index < count; ++index) {
    const CUdevice device = device_at(index);
    DeviceInfo& info = devices[index];
    std::array<char, 256> name{};
    check(cuda().cuDeviceGetName(name.data(), name.size() - 1, device), "query a device");
    check(cuda().cuDeviceTotalMem(&info.memory_bytes, device), "query a device");
    info.api = Api::cuda;
    info.index = index;
    info.name = name.data();
    info.vendor = "NVIDIA";
    if (CUuuid uuid{}; cuda().get_uuid != nullptr && cuda().get_uuid(&uuid, device) == CUDA_SUCCESS)
      info.uuid.assign(uuid.bytes, sizeof(uuid.bytes));
    info.driver = "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
    // Without a compiler that suits it a device is of no use, and the others or OpenCL should get their turn.
    info.unsupported_reason = nvrtc::unsupported_reason(version, capability_of(device));
    if (info.unsupported_reason.empty()) info.driver += ", " + nvrtc::identity();
    info.is_gpu = true;
    info.has_double = true;
    info.compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info.max_block_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  }
  return devices;
}

std::unique_ptr<Backend> open(const DeviceInfo& info, const std::vector<std::string>& /*opencl_flags*/) {
  return std::make_unique<CudaBackend>(device_at(info.index));
}

}  // namespace

const Driver& cuda_driver() {
  static const Driver driver{list_devices, open};
  return driver;
}

}  // namespace geryon
