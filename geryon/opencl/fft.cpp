#include "geryon/opencl/fft.h"

#if __has_include(<vkFFT.h>)
#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

namespace geryon {
namespace {

void check(VkFFTResult result, const char* action) {
  if (result == VKFFT_SUCCESS) return;
  throw Error(std::string("VkFFT failed to ") + action + ": status " + std::to_string(result) + " in vkFFT.h");
}

}  // namespace

// VkFFT keeps pointers to all of these.
struct OpenClFft::State {
  cl_context context;
  cl_device_id device;
  cl_command_queue queue = nullptr;
  // It binds a buffer anew only if it is handed another pointer than last time.
  std::array<cl_mem, 2> data{};
  bool uses_second = false;
  VkFFTApplication application{};
};

void OpenClFft::require() {}

OpenClFft::OpenClFft(cl_context context, cl_device_id device, const FftShape& shape)
    : state_(std::make_unique<State>(State{context, device})) {
  VkFFTConfiguration settings{};
  settings.FFTdim = shape.size.size();
  std::copy(shape.size.begin(), shape.size.end(), settings.size);
  settings.context = &state_->context;
  settings.device = &state_->device;
  settings.doublePrecision = shape.in_double;
  settings.makeForwardPlanOnly = 1;
  // Twiddle factors from the device's fast sine are too rough.
  settings.useLUT = 1;
  check(initializeVkFFT(&state_->application, settings), "make a plan");
}

OpenClFft::~OpenClFft() { deleteVkFFT(&state_->application); }

void OpenClFft::run(cl_command_queue queue, cl_mem data) {
  State& state = *state_;
  state.queue = queue;
  state.uses_second = !state.uses_second;
  VkFFTLaunchParams launch{};
  launch.commandQueue = &state.queue;
  launch.buffer = &(state.data[state.uses_second] = data);
  check(VkFFTAppend(&state.application, -1, &launch), "transform");
}

}  // namespace geryon

#else

namespace geryon {

struct OpenClFft::State {};

void OpenClFft::require() { throw Error("this build had no vkFFT.h; install VkFFT (libvkfft-dev) and build again"); }
OpenClFft::OpenClFft(cl_context /*context*/, cl_device_id /*device*/, const FftShape& /*shape*/) { require(); }
OpenClFft::~OpenClFft() = default;
void OpenClFft::run(cl_command_queue /*queue*/, cl_mem /*data*/) { require(); }

}  // namespace geryon

#endif
