// The OpenCL back end, on the ICD loader and Khronos's C++ bindings.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include "geryon/backend.h"
#include "geryon/headroom.h"
#include "geryon/opencl/fft.h"

namespace geryon {
namespace {

std::string describe(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "out of device memory";
    case CL_OUT_OF_RESOURCES:
      return "out of resources";
    case CL_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case CL_INVALID_BUFFER_SIZE:
      return "it exceeds the limit for one buffer (CL_DEVICE_MAX_MEM_ALLOC_SIZE)";
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_INVALID_BUILD_OPTIONS:
      return "invalid compiler options";
    case CL_INVALID_WORK_GROUP_SIZE:
      return "the block size is too large";
    default:
      return "status " + std::to_string(status) + " in CL/cl.h";
  }
}

void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) throw Error(std::string("OpenCL failed to ") + action + ": " + describe(status));
}

/// Builds an object whose constructor reports through a last, pointer argument.
template <typename Object, typename... Arguments>
Object create(const char* action, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(std::forward<Arguments>(arguments)..., &status);
  check(status, action);
  return object;
}

// Holds the command queue, and the event of the launch that is being timed.
struct Queue {
  cl::CommandQueue commands;
  bool clock_running = false;
  cl::Event timed_launch;
};

struct OpenClMemory : Memory {
  explicit OpenClMemory(cl::Buffer allocated) : buffer(std::move(allocated)) {}
  cl::Buffer buffer;
};

const cl::Buffer& buffer_of(const Memory& memory) { return static_cast<const OpenClMemory&>(memory).buffer; }

/// OpenCL has no call for page-locked memory; a mapped host-allocated buffer is how drivers offer it.
class OpenClPinnedMemory : public PinnedMemory {
 public:
  OpenClPinnedMemory(const cl::Context& context, cl::CommandQueue commands, std::size_t bytes)
      : commands_(std::move(commands)),
        buffer_(create<cl::Buffer>("allocate page-locked memory", context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr)) {
    cl_int status = CL_SUCCESS;
    data_ =
        commands_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status);
    check(status, "map page-locked memory");
  }
  ~OpenClPinnedMemory() override {
    commands_.enqueueUnmapMemObject(buffer_, data_);
    commands_.finish();
  }

  std::byte* data() override { return static_cast<std::byte*>(data_); }

 private:
  cl::CommandQueue commands_;
  cl::Buffer buffer_;
  void* data_ = nullptr;
};

class OpenClFunction : public Function {
 public:
  OpenClFunction(std::shared_ptr<Queue> queue, const cl::Program& program, const std::string& name)
      : queue_(std::move(queue)), kernel_(create<cl::Kernel>("find the kernel", program, name.c_str())) {}

  void launch(std::size_t blocks, int block_size, const Argument* arguments, std::size_t count) override {
    for (cl_uint index = 0; index < count; ++index) {
      const Argument& argument = arguments[index];
      cl_mem memory = argument.memory != nullptr ? buffer_of(*argument.memory)() : nullptr;
      const cl_int status = argument.kind == Argument::Kind::memory
                                ? kernel_.setArg(index, sizeof(cl_mem), &memory)
                                : kernel_.setArg(index, argument.bytes, argument.value);
      if (status == CL_INVALID_ARG_SIZE) throw Error("argument " + std::to_string(index + 1) + " has the wrong size");
      check(status, "set an argument");
    }
    check(queue_->commands.enqueueNDRangeKernel(kernel_, cl::NullRange, blocks * block_size, block_size, nullptr,
                                                queue_->clock_running ? &queue_->timed_launch : nullptr),
          "launch");
  }

 private:
  std::shared_ptr<Queue> queue_;
  cl::Kernel kernel_;
};

// PoCL's binary is an archive of a folder in its own cache. It lacks the program's main file if another process is
// replacing that at the moment, and PoCL aborts when it loads such a binary. In the archive, a file is a path and then
// the contents, each after its length.
bool lacks_pocl_program(std::string_view binary) {
  if (binary.substr(0, 7) != "poclbin") return false;
  constexpr std::size_t word = sizeof(std::uint32_t);
  const auto length_at = [&](std::size_t place) {
    std::uint32_t length = 0;
    if (place + word <= binary.size()) std::memcpy(&length, binary.data() + place, word);
    return std::size_t{length};
  };
  const std::size_t path = binary.find("/program.", word);
  constexpr std::size_t longest_path = 32;
  return path == std::string_view::npos || length_at(path - word) > longest_path ||
         length_at(path + length_at(path - word)) == 0;
}

class OpenClModule : public Module {
 public:
  OpenClModule(std::shared_ptr<Queue> queue, cl::Program program)
      : queue_(std::move(queue)), program_(std::move(program)) {}

  std::unique_ptr<Function> function(const std::string& name) override {
    return std::make_unique<OpenClFunction>(queue_, program_, name);
  }
  std::string binary() override {
    const auto binaries = program_.getInfo<CL_PROGRAM_BINARIES>();
    const std::string code = binaries.empty() ? std::string() : std::string(binaries[0].begin(), binaries[0].end());
    return lacks_pocl_program(code) ? std::string() : code;
  }

 private:
  std::shared_ptr<Queue> queue_;
  cl::Program program_;
};

class OpenClFftPlan : public FftPlan {
 public:
  OpenClFftPlan(std::shared_ptr<Queue> queue, const cl::Context& context, const cl::Device& device,
                const FftShape& shape)
      : queue_(std::move(queue)), fft_(context(), device(), shape) {}
  ~OpenClFftPlan() override { queue_->commands.finish(); }

  void enqueue(Memory& data) override { fft_.run(queue_->commands(), buffer_of(data)()); }

 private:
  std::shared_ptr<Queue> queue_;
  OpenClFft fft_;
};

class OpenClBackend : public Backend {
 public:
  OpenClBackend(cl::Device device, const std::vector<std::string>& flags)
      : device_(std::move(device)),
        context_(create<cl::Context>("open the device", device_, nullptr, nullptr, nullptr)),
        queue_(std::make_shared<Queue>()) {
    open_queue(0);
    // Otherwise PoCL allocates at a buffer's first use, and aborts if that fails.
    if ((device_.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0) buffer_flags_ |= CL_MEM_ALLOC_HOST_PTR;
    for (const std::string& flag : flags) options_ += " " + flag;
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    auto memory = std::make_unique<OpenClMemory>(cl::Buffer(context_, buffer_flags_, bytes, nullptr, &status));
    // Drivers commit memory at its first use, which should be here and not in the middle of a step.
    if (status == CL_SUCCESS) status = queue_->commands.enqueueFillBuffer(memory->buffer, cl_uchar{0}, 0, 1);
    if (status == CL_INVALID_BUFFER_SIZE || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
        status == CL_OUT_OF_HOST_MEMORY)
      return nullptr;
    check(status, "allocate memory");
    return memory;
  }
  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) override {
    return std::make_unique<OpenClPinnedMemory>(context_, queue_->commands, bytes);
  }
  std::size_t largest_allocation() override { return buffer_limit(); }
  std::size_t buffer_limit() override { return device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); }

  void enqueue_write(Memory& to, std::size_t offset, const void* from, std::size_t bytes) override {
    check(queue_->commands.enqueueWriteBuffer(buffer_of(to), CL_FALSE, offset, bytes, from), "copy to the device");
    check(queue_->commands.flush(), "start a copy");
  }
  void enqueue_read(void* to, const Memory& from, std::size_t offset, std::size_t bytes) override {
    check(queue_->commands.enqueueReadBuffer(buffer_of(from), CL_FALSE, offset, bytes, to), "copy to the host");
    check(queue_->commands.flush(), "start a copy");
  }
  void enqueue_fill(Memory& memory, std::size_t offset, unsigned char value, std::size_t bytes) override {
    // Wide patterns fill several times faster.
    const cl_uint word = 0x01010101U * value;
    check((offset | bytes) % sizeof(word) == 0
              ? queue_->commands.enqueueFillBuffer(buffer_of(memory), word, offset, bytes)
              : queue_->commands.enqueueFillBuffer(buffer_of(memory), value, offset, bytes),
          "fill memory");
  }
  void enqueue_copy(Memory& to, const Memory& from, std::size_t bytes) override {
    check(queue_->commands.enqueueCopyBuffer(buffer_of(from), buffer_of(to), 0, 0, bytes), "copy memory");
  }
  void finish() override { check(queue_->commands.finish(), "finish its work"); }
  void enqueue_mark() override {
    check(queue_->commands.enqueueMarkerWithWaitList(nullptr, &mark_), "record an event");
  }
  void wait_for_mark() override {
    check(queue_->commands.flush(), "start its work");
    check(mark_.wait(), "finish its work");
  }
  std::byte* address(const Memory& /*memory*/) override { return nullptr; }

  std::string compiler_identity() override {
    return device_.getInfo<CL_DEVICE_NAME>() + device_.getInfo<CL_DEVICE_VERSION>() +
           device_.getInfo<CL_DRIVER_VERSION>() + options_;
  }
  std::unique_ptr<Module> compile(const std::string& source) override {
    return build(create<cl::Program>("read a kernel's source", context_, source, false));
  }
  std::unique_ptr<Module> load(const std::string& binary) override {
    if (lacks_pocl_program(binary)) throw Error("the compiled code is damaged");
    const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
    return build(create<cl::Program>("load compiled code", context_, std::vector{device_}, binaries, nullptr));
  }

  void require_fft() override { OpenClFft::require(); }
  std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) override {
    return std::make_unique<OpenClFftPlan>(queue_, context_, device_, shape);
  }

  void start_clock() override {
    // A profiling queue slows every launch, so it is made only when needed.
    if (!profiling_) {
      finish();
      open_queue(CL_QUEUE_PROFILING_ENABLE);
      profiling_ = true;
    }
    queue_->clock_running = true;
  }
  double stop_clock() override {
    queue_->clock_running = false;
    const cl::Event& launch = queue_->timed_launch;
    check(launch.wait(), "finish its work");
    return 1e-9 * static_cast<double>(launch.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                      launch.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  }

 private:
  void open_queue(cl_command_queue_properties properties) {
    queue_->commands = create<cl::CommandQueue>("create a queue", context_, device_, properties);
  }

  std::unique_ptr<Module> build(cl::Program program) {
    const cl_int status = program.build({device_}, options_.c_str());
    if (status == CL_SUCCESS) return std::make_unique<OpenClModule>(queue_, std::move(program));
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
    throw Error("with the options " + options_ + ": " + (status == CL_BUILD_PROGRAM_FAILURE ? "" : describe(status)) +
                "\n" + log);
  }

  cl::Device device_;
  cl::Context context_;
  std::shared_ptr<Queue> queue_;
  // PoCL prints a count of its warnings, such as of loops that it has not unrolled, in among a run's output.
  std::string options_ = "-cl-std=CL1.2 -w";
  cl_mem_flags buffer_flags_ = CL_MEM_READ_WRITE;
  cl::Event mark_;
  bool profiling_ = false;
};

std::vector<cl::Platform> all_platforms() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  return platforms;
}

std::vector<cl::Device> devices_of(const cl::Platform& platform) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  return devices;
}

// The loader finds drivers through small files that name their libraries.
std::string why_no_device() {
  const char* chosen = std::getenv("OCL_ICD_VENDORS");
  const std::filesystem::path folder = chosen != nullptr ? chosen : "/etc/OpenCL/vendors";
  std::error_code missing;
  std::string files = std::filesystem::is_regular_file(folder, missing) ? " " + folder.string() : "";
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".icd") files += " " + entry.path().string();
  }
  if (files.empty()) return "there is no ICD file in " + folder.string();
  return (all_platforms().empty() ? "no driver loads from" : "no device is reported by") + files;
}

std::vector<DeviceInfo> list_devices() {
  // PoCL crashes if one thread asks for its devices while another's call is still setting them up.
  static std::mutex listing;
  const std::scoped_lock lock(listing);
  std::vector<DeviceInfo> found;
  int platform_index = 0;
  for (const cl::Platform& platform : all_platforms()) {
    // When first asked for its devices, PoCL starts a thread for each core, and aborts if their stacks do not fit.
    constexpr std::size_t stack_bytes = std::size_t{8} << 20;
    if (!host_has_headroom(stack_bytes * std::thread::hardware_concurrency())) {
      throw Error("out of memory on the host, before its driver could start; raise this process's limit");
    }
    int index = 0;
    for (const cl::Device& device : devices_of(platform)) {
      DeviceInfo& info = found.emplace_back();
      info.api = Api::opencl;
      info.platform = platform_index;
      info.index = index++;
      info.name = device.getInfo<CL_DEVICE_NAME>();
      info.vendor = device.getInfo<CL_DEVICE_VENDOR>();
      info.driver = platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>();
      info.is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
      info.has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
      info.compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
      info.max_block_size = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
      info.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
      info.uuid.resize(CL_UUID_SIZE_KHR);
      if (clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, info.uuid.size(), info.uuid.data(), nullptr) != CL_SUCCESS ||
          info.uuid.find_first_not_of('\0') == std::string::npos)
        info.uuid.clear();
    }
    ++platform_index;
  }
  if (found.empty()) {
    throw Error(why_no_device() + "; install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) for the CPU");
  }
  return found;
}

std::unique_ptr<Backend> open(const DeviceInfo& info, const std::vector<std::string>& flags) {
  return std::make_unique<OpenClBackend>(devices_of(all_platforms().at(info.platform)).at(info.index), flags);
}

}  // namespace
}  // namespace geryon

extern "C" const geryon::Driver* geryon_opencl_driver() {
  static const geryon::Driver driver{geryon::list_devices, geryon::open};
  return &driver;
}
