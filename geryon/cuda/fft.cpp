#include "geryon/cuda/fft.h"

#include "geryon/cuda/toolkit.h"

namespace geryon {
namespace {

// The little that is needed of cufft.h is declared here. Toolkits keep that header and those that it includes in
// several places or packages, and a build that missed one would never run PPPM on the device.
struct Cufft {
  enum Status { success = 0, allocation_failed = 2 };
  enum { complex_float = 0x29, complex_double = 0x69, forward = -1 };
  using PlanMany = int (*)(int* plan, int rank, int* slowest_first, int* from_layout, int from_stride,
                           int from_distance, int* to_layout, int to_stride, int to_distance, int type, int batch);
  using SetStream = int (*)(int plan, CUstream stream);
  using Execute = int (*)(int plan, void* from, void* to, int direction);
  using Destroy = int (*)(int plan);

  SharedLibrary file = open_toolkit_library("cufft", {".12", ".11", ".10"}, "cuFFT");
  PlanMany plan_many = file.function<PlanMany>("cufftPlanMany");
  SetStream set_stream = file.function<SetStream>("cufftSetStream");
  Execute execute_in_float = file.function<Execute>("cufftExecC2C");
  Execute execute_in_double = file.function<Execute>("cufftExecZ2Z");
  Destroy destroy = file.function<Destroy>("cufftDestroy");
};

const Cufft& cufft() {
  static const Cufft loaded;
  return loaded;
}

void check(int status, const char* action) {
  if (status == Cufft::success) return;
  throw Error(
      std::string("cuFFT failed to ") + action + ": " +
      (status == Cufft::allocation_failed ? "out of memory" : "status " + std::to_string(status) + " in cufft.h"));
}

}  // namespace

void CudaFft::require() { cufft(); }

CudaFft::CudaFft(const FftShape& shape, int meshes) : in_double_(shape.in_double) {
  const int type = in_double_ ? Cufft::complex_double : Cufft::complex_float;
  std::array<int, 3> size{shape.size[2], shape.size[1], shape.size[0]};
  check(cufft().plan_many(&plan_, 3, size.data(), nullptr, 1, 0, nullptr, 1, 0, type, meshes), "make a plan");
}

CudaFft::~CudaFft() { cufft().destroy(plan_); }

void CudaFft::run(CUstream stream, CUdeviceptr data) const {
  check(cufft().set_stream(plan_, stream), "take the stream");
  void* values = reinterpret_cast<void*>(data);  // NOLINT(performance-no-int-to-ptr): a device address
  const Cufft::Execute execute = in_double_ ? cufft().execute_in_double : cufft().execute_in_float;
  check(execute(plan_, values, values, Cufft::forward), "transform");
}

}  // namespace geryon
