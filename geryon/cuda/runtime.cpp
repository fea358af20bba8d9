// CUDA's part of its back end, on the driver API.
#include <array>

#include "geryon/cuda/driver.h"
#include "geryon/cuda/nvrtc.h"
#include "geryon/cuda/toolkit.h"
#include "geryon/source.h"
#include "geryon/streams/fft.h"

namespace geryon {
namespace {

// This is CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY, which headers before CUDA 11.7 lack.
constexpr unsigned long long keeps_priorities = 8;
// A kernel that starts early must begin with this, which waits for the results of the one before it.
constexpr const char* early_prologue = R"(asm volatile("griddepcontrol.wait;" ::: "memory");)";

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

const FftLibrary<int>& cufft() {
  static const FftLibrary<int> loaded(open_toolkit_library("cufft", {".12", ".11", ".10"}, "cuFFT"), "cufft", "cuFFT");
  return loaded;
}

CUdeviceptr on_device(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }
CUstream as_stream(Handle stream) { return static_cast<CUstream>(stream); }
CUevent as_event(Handle event) { return static_cast<CUevent>(event); }

class CudaRuntime : public Runtime {
 public:
  explicit CudaRuntime(CUdevice device) : device_(device), capability_(capability_of(device)) {
    [[maybe_unused]] const int target = nvrtc::target_for(capability_);
#if CUDA_VERSION >= 12030
    // CUDA calls this programmatic dependent launch. Hopper has it, and graphs keep it from CUDA 12.3 on.
    int version = 0;
    check(cuda().cuDriverGetVersion(&version), "query the driver");
    starts_early_ = target >= 90 && version >= 12030 && cuda().launch_with_attributes != nullptr;
#endif
    check(cuda().cuDevicePrimaryCtxRetain(&context_, device), "open the device");
  }
  ~CudaRuntime() override { cuda().cuDevicePrimaryCtxRelease(device_); }

  Visit make_current() const override {
    CUcontext found = nullptr;
    cuda().cuCtxGetCurrent(&found);
    if (found == context_) return {nullptr, nullptr};
    cuda().cuCtxSetCurrent(context_);
    return {found, [](Handle displaced) { cuda().cuCtxSetCurrent(static_cast<CUcontext>(displaced)); }};
  }

  OwnedHandle allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    const CUresult result = cuda().cuMemAlloc(&address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return {nullptr, nullptr};
    check(result, "allocate memory");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's own type
    return {reinterpret_cast<void*>(address), [](Handle memory) { cuda().cuMemFree(on_device(memory)); }};
  }
  OwnedHandle allocate_pinned(std::size_t bytes) override {
    void* address = nullptr;
    check(cuda().cuMemAllocHost(&address, bytes), "allocate page-locked memory");
    return {address, [](Handle memory) { cuda().cuMemFreeHost(memory); }};
  }
  std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cuda().cuMemGetInfo(&free, &total), "query free memory");
    return free;
  }
  void write(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(cuda().cuMemcpyHtoDAsync(on_device(to), from, bytes, as_stream(stream)), "copy to the device");
  }
  void read(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(cuda().cuMemcpyDtoHAsync(to, on_device(from), bytes, as_stream(stream)), "copy to the host");
  }
  void copy(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(cuda().cuMemcpyDtoDAsync(on_device(to), on_device(from), bytes, as_stream(stream)), "copy memory");
  }
  void fill(Handle stream, void* to, unsigned char value, std::size_t bytes) override {
    check(cuda().cuMemsetD8Async(on_device(to), value, bytes, as_stream(stream)), "fill memory");
  }

  OwnedHandle make_stream(StreamPriority priority) override {
    int least = 0;
    int greatest = 0;
    CUstream stream = nullptr;
    check(cuda().cuCtxGetStreamPriorityRange(&least, &greatest), "create a stream");
    check(cuda().cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING,
                                            priority == StreamPriority::least ? least : greatest),
          "create a stream");
    return {stream, [](Handle made) { cuda().cuStreamDestroy(as_stream(made)); }};
  }
  void wait_for_stream(Handle stream) override {
    check(cuda().cuStreamSynchronize(as_stream(stream)), "finish its work");
  }
  OwnedHandle make_event(EventUse use) override {
    CUevent event = nullptr;
    check(cuda().cuEventCreate(&event, use == EventUse::timing ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
          "create an event");
    return {event, [](Handle made) { cuda().cuEventDestroy(as_event(made)); }};
  }
  void record(Handle stream, Handle event) override {
    check(cuda().cuEventRecord(as_event(event), as_stream(stream)), "record an event");
  }
  void wait_for_event(Handle event) override { check(cuda().cuEventSynchronize(as_event(event)), "finish its work"); }
  void hold_until(Handle stream, Handle event) override {
    check(cuda().cuStreamWaitEvent(as_stream(stream), as_event(event), 0), "wait for an event");
  }
  float milliseconds_between(Handle start, Handle stop) override {
    float milliseconds = 0;
    check(cuda().elapsed_time(&milliseconds, as_event(start), as_event(stop)), "read an event");
    return milliseconds;
  }

  std::string compiler_identity() override {
    return nvrtc::identity() + " sm_" + std::to_string(capability_) + (starts_early_ ? " early" : "");
  }
  std::string compile(const std::string& source) override {
    return nvrtc::compile(starts_early_ ? with_prologue(source, early_prologue) : source, capability_);
  }
  OwnedHandle load(const std::string& binary) override {
    CUmodule module = nullptr;
    check(cuda().cuModuleLoadData(&module, binary.c_str()), "load compiled code (is the driver older than NVRTC?)");
    return {module, [](Handle loaded) { cuda().cuModuleUnload(static_cast<CUmodule>(loaded)); }};
  }
  Handle function(Handle module, const std::string& name) override {
    CUfunction found = nullptr;
    check(cuda().cuModuleGetFunction(&found, static_cast<CUmodule>(module), name.c_str()), "find the kernel");
    return found;
  }
  // Drivers before CUDA 12.4 do not.
  bool knows_parameters() override { return cuda().parameter_info != nullptr; }
  std::size_t parameter_bytes(Handle function, std::size_t index) override {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    check(cuda().parameter_info(static_cast<CUfunction>(function), index, &offset, &bytes), "read a parameter");
    return bytes;
  }
  void launch(Handle stream, const KernelStart& start) override {
    auto* const kernel = static_cast<CUfunction>(start.function);
#if CUDA_VERSION >= 12030
    if (starts_early_ && start.follows_kernel) {
      CUlaunchAttribute early{};
      early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
      early.value.programmaticStreamSerializationAllowed = 1;
      const CUlaunchConfig settings{start.blocks, 1, 1, start.block_size, 1, 1, 0, as_stream(stream), &early, 1};
      return check(cuda().launch_with_attributes(&settings, kernel, start.arguments, nullptr), "launch");
    }
#endif
    check(cuda().cuLaunchKernel(kernel, start.blocks, 1, 1, start.block_size, 1, 1, 0, as_stream(stream),
                                start.arguments, nullptr),
          "launch");
  }

  void require_fft() override { cufft(); }
  std::unique_ptr<StreamFft> plan_fft(const FftShape& shape, int meshes) override {
    return cufft().plan(shape, meshes);
  }

  bool has_graphs() override { return true; }
  OwnedHandle capture(Handle stream, const std::function<void()>& work) override {
    CUgraph graph = nullptr;
    check(cuda().cuStreamBeginCapture(as_stream(stream), CU_STREAM_CAPTURE_MODE_RELAXED), "start a graph");
    try {
      work();
    } catch (const Error&) {
      cuda().cuStreamEndCapture(as_stream(stream), &graph);
      throw;
    }
    check(cuda().cuStreamEndCapture(as_stream(stream), &graph), "end a graph");
    CUgraphExec runnable = nullptr;
    CUresult result = cuda().cuGraphInstantiateWithFlags(&runnable, graph, keeps_priorities);
    // A driver that is older than the flag refuses it.
    if (result == CUDA_ERROR_INVALID_VALUE) result = cuda().cuGraphInstantiateWithFlags(&runnable, graph, 0);
    cuda().cuGraphDestroy(graph);
    check(result, "make a graph");
    return {runnable, [](Handle made) { cuda().cuGraphExecDestroy(static_cast<CUgraphExec>(made)); }};
  }
  void launch_graph(Handle stream, Handle graph) override {
    check(cuda().cuGraphLaunch(static_cast<CUgraphExec>(graph), as_stream(stream)), "launch a graph");
  }

  void cue_profiler(ProfilerCue cue) override {
    check(cuda().file.function<CUresult (*)()>(cue == ProfilerCue::start ? "cuProfilerStart" : "cuProfilerStop")(),
          "cue the profiler");
  }

 private:
  CUdevice device_;
  int capability_;
  CUcontext context_ = nullptr;
  /// Such a kernel is started while the one before it is still ending, which hides part of a launch's latency.
  bool starts_early_ = false;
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
  return backend_on(std::make_unique<CudaRuntime>(device_at(info.index)));
}

}  // namespace

const Driver& cuda_driver() {
  static const Driver driver{list_devices, open};
  return driver;
}

}  // namespace geryon
