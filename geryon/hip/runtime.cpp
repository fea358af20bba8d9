// HIP's part of its back end. It makes no graphs, and launches each kernel by itself.
#include <cstdint>
#include <tuple>

#include "geryon/hip/hiprtc.h"
#include "geryon/hip/library.h"
#include "geryon/streams/fft.h"

namespace geryon {
namespace {

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr const char* vendor = "NVIDIA";
using HipfftPlan = int;
std::string architecture_of(const hipDeviceProp_t& card) {
  return "compute_" + std::to_string(10 * card.major + card.minor);
}
#else
constexpr const char* vendor = "Advanced Micro Devices";
using HipfftPlan = void*;
std::string architecture_of(const hipDeviceProp_t& card) { return card.gcnArchName; }
#endif

hipDeviceProp_t properties_of(int index) {
  hipDeviceProp_t card{};
  check(hip().hipGetDeviceProperties(&card, index), "query a device");
  return card;
}

std::string runtime_identity() {
  int version = 0;
  check(hip().hipRuntimeGetVersion(&version), "query the runtime");
  return "HIP runtime " + std::to_string(version) + ", " + hiprtc::identity();
}

const FftLibrary<HipfftPlan>& hipfft() {
  static const FftLibrary<HipfftPlan> loaded(open_rocm_library({"libhipfft.so.0", "libhipfft.so"}, "hipFFT"), "hipfft",
                                             "hipFFT");
  return loaded;
}

hipStream_t as_stream(Handle stream) { return static_cast<hipStream_t>(stream); }
hipEvent_t as_event(Handle event) { return static_cast<hipEvent_t>(event); }

int current_device() {
  int index = 0;
  std::ignore = hip().hipGetDevice(&index);
  return index;
}

Visit visit_to(int index) {
  const int found = current_device();
  std::ignore = hip().hipSetDevice(index);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the handle only carries the index, counted from 1
  return {reinterpret_cast<Handle>(std::intptr_t{found != index ? found + 1 : 0}), [](Handle displaced) {
            std::ignore = hip().hipSetDevice(static_cast<int>(reinterpret_cast<std::intptr_t>(displaced)) - 1);
          }};
}

class HipRuntime : public Runtime {
 public:
  explicit HipRuntime(int index) : index_(index), architecture_(architecture_of(properties_of(index))) {
    // HIP cannot tell a thread that has chosen device 0 from one that has chosen none, which is the usual case here.
    const Visit visit = current_device() != 0 ? visit_to(index) : Visit(nullptr, nullptr);
    check(hip().hipSetDevice(index), "open the device");
    identity_ = runtime_identity() + " " + architecture_;
  }

  Visit make_current() const override { return visit_to(index_); }

  OwnedHandle allocate(std::size_t bytes) override {
    void* address = nullptr;
    const hipError_t result = hip().hipMalloc(&address, bytes);
    if (result == hipErrorOutOfMemory) {
      // This clears the error, which hipFFT might otherwise take for its own.
      std::ignore = hip().hipGetLastError();
      return {nullptr, nullptr};
    }
    check(result, "allocate memory");
    return {address, [](Handle memory) { std::ignore = hip().hipFree(memory); }};
  }
  OwnedHandle allocate_pinned(std::size_t bytes) override {
    void* address = nullptr;
    check(hip().hipHostMalloc(&address, bytes, hipHostMallocDefault), "allocate page-locked memory");
    return {address, [](Handle memory) { std::ignore = hip().hipHostFree(memory); }};
  }
  std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(hip().hipMemGetInfo(&free, &total), "query free memory");
    return free;
  }
  void write(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(hip().hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, as_stream(stream)), "copy to the device");
  }
  void read(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(hip().hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, as_stream(stream)), "copy to the host");
  }
  void copy(Handle stream, void* to, const void* from, std::size_t bytes) override {
    check(hip().hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, as_stream(stream)), "copy memory");
  }
  void fill(Handle stream, void* to, unsigned char value, std::size_t bytes) override {
    check(hip().hipMemsetAsync(to, value, bytes, as_stream(stream)), "fill memory");
  }

  OwnedHandle make_stream(StreamPriority priority) override {
    int least = 0;
    int greatest = 0;
    hipStream_t stream = nullptr;
    check(hip().hipDeviceGetStreamPriorityRange(&least, &greatest), "create a stream");
    check(hip().hipStreamCreateWithPriority(&stream, hipStreamNonBlocking,
                                            priority == StreamPriority::least ? least : greatest),
          "create a stream");
    return {stream, [](Handle made) { std::ignore = hip().hipStreamDestroy(as_stream(made)); }};
  }
  void wait_for_stream(Handle stream) override {
    check(hip().hipStreamSynchronize(as_stream(stream)), "finish its work");
  }
  OwnedHandle make_event(EventUse use) override {
    hipEvent_t event = nullptr;
    check(hip().hipEventCreateWithFlags(&event, use == EventUse::timing ? hipEventDefault : hipEventDisableTiming),
          "create an event");
    return {event, [](Handle made) { std::ignore = hip().hipEventDestroy(as_event(made)); }};
  }
  void record(Handle stream, Handle event) override {
    check(hip().hipEventRecord(as_event(event), as_stream(stream)), "record an event");
  }
  void wait_for_event(Handle event) override { check(hip().hipEventSynchronize(as_event(event)), "finish its work"); }
  void hold_until(Handle stream, Handle event) override {
    check(hip().hipStreamWaitEvent(as_stream(stream), as_event(event), 0), "wait for an event");
  }
  float milliseconds_between(Handle start, Handle stop) override {
    float milliseconds = 0;
    check(hip().hipEventElapsedTime(&milliseconds, as_event(start), as_event(stop)), "read an event");
    return milliseconds;
  }

  std::string compiler_identity() override { return identity_; }
  std::string compile(const std::string& source) override { return hiprtc::compile(source, architecture_); }
  OwnedHandle load(const std::string& binary) override {
    hipModule_t module = nullptr;
    check(hip().hipModuleLoadData(&module, binary.c_str()), "load compiled code (is the runtime older than hipRTC?)");
    return {module, [](Handle loaded) { std::ignore = hip().hipModuleUnload(static_cast<hipModule_t>(loaded)); }};
  }
  Handle function(Handle module, const std::string& name) override {
    hipFunction_t found = nullptr;
    check(hip().hipModuleGetFunction(&found, static_cast<hipModule_t>(module), name.c_str()), "find the kernel");
    return found;
  }
  void launch(Handle stream, const KernelStart& start) override {
    check(hip().hipModuleLaunchKernel(static_cast<hipFunction_t>(start.function), start.blocks, 1, 1, start.block_size,
                                      1, 1, 0, as_stream(stream), start.arguments, nullptr),
          "launch");
  }

  void require_fft() override { hipfft(); }
  std::unique_ptr<StreamFft> plan_fft(const FftShape& shape, int meshes) override {
    return hipfft().plan(shape, meshes);
  }

 private:
  int index_;
  std::string architecture_;
  std::string identity_;
};

DeviceInfo describe(int index) {
  const hipDeviceProp_t card = properties_of(index);
  DeviceInfo info;
  info.api = Api::hip;
  info.index = index;
  info.name = card.name[0] != '\0' ? card.name : architecture_of(card);
  info.vendor = vendor;
  // The place on the bus tells cards apart that have no UUID of their own.
  if (hipUUID uuid{}; hip().hipDeviceGetUuid(&uuid, index) == hipSuccess) {
    info.uuid.assign(uuid.bytes, sizeof(uuid.bytes));
    for (const int part : {card.pciDomainID, card.pciBusID, card.pciDeviceID}) info.uuid += ':' + std::to_string(part);
  }
  // This throws without a compiler, so that OpenCL gets its turn.
  info.driver = runtime_identity() + ", " + architecture_of(card);
  info.is_gpu = true;
  info.has_double = true;
  info.compute_units = card.multiProcessorCount;
  info.max_block_size = card.maxThreadsPerBlock;
  info.memory_bytes = card.totalGlobalMem;
  info.simd_lanes = card.warpSize;
  if (card.warpSize != 32 && card.warpSize != 64) {
    info.unsupported_reason =
        "a wavefront has " + std::to_string(card.warpSize) + " lanes, and the kernels need 32 or 64";
  }
  return info;
}

std::vector<DeviceInfo> list_hip_devices() {
  int count = 0;
  const hipError_t result = hip().hipGetDeviceCount(&count);
  if (result != hipErrorNoDevice) check(result, "count devices");
  if (result == hipErrorNoDevice || count == 0) {
    throw Error("the runtime reports no device; check HIP_VISIBLE_DEVICES, and that you may open /dev/kfd");
  }
  std::vector<DeviceInfo> devices(count);
  for (int index = 0; index < count; ++index) devices[index] = describe(index);
  return devices;
}

std::unique_ptr<Backend> open_hip_device(const DeviceInfo& info, const std::vector<std::string>& /*opencl_flags*/) {
  return backend_on(std::make_unique<HipRuntime>(info.index));
}

}  // namespace

const Driver& hip_driver() {
  static const Driver driver{list_hip_devices, open_hip_device};
  return driver;
}

}  // namespace geryon

#ifdef __HIP_PLATFORM_NVIDIA__
extern "C" const geryon::Driver* geryon_hip_driver() { return &geryon::hip_driver(); }
#endif
