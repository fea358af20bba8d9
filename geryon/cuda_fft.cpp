#include "geryon/cuda_fft.h"

#if __has_include(<cufft.h>)
#include <cufft.h>

#include "geryon/cuda_toolkit.h"

namespace geryon {
namespace {

struct Cufft {
  SharedLibrary file = open_toolkit_library("cufft", {"", ".12", ".11", ".10"}, "cuFFT");

  GERYON_BIND(cufftPlan3d);
  GERYON_BIND(cufftSetStream);
  GERYON_BIND(cufftExecC2C);
  GERYON_BIND(cufftExecZ2Z);
  GERYON_BIND(cufftDestroy);
};

const Cufft& cufft() {
  static const Cufft loaded;
  return loaded;
}

void check(cufftResult result, const char* action) {
  if (result == CUFFT_SUCCESS) return;
  throw Error(std::string("cuFFT failed to ") + action + ": " +
              (result == CUFFT_ALLOC_FAILED ? "out of memory" : "status " + std::to_string(result) + " in cufft.h"));
}

template <typename Complex, typename Execute>
void run_in_place(Execute execute, cufftHandle plan, CUdeviceptr data) {
  auto* values = reinterpret_cast<Complex*>(data);  // NOLINT(performance-no-int-to-ptr): a device address
  check(execute(plan, values, values, CUFFT_FORWARD), "transform");
}

}  // namespace

void CudaFft::require() { cufft(); }

CudaFft::CudaFft(const FftShape& shape) : in_double_(shape.in_double) {
  check(cufft().cufftPlan3d(&plan_, shape.size[2], shape.size[1], shape.size[0], in_double_ ? CUFFT_Z2Z : CUFFT_C2C),
        "make a plan");
}

CudaFft::~CudaFft() { cufft().cufftDestroy(plan_); }

void CudaFft::run(CUstream stream, CUdeviceptr data) const {
  check(cufft().cufftSetStream(plan_, stream), "take the stream");
  in_double_ ? run_in_place<cufftDoubleComplex>(cufft().cufftExecZ2Z, plan_, data)
             : run_in_place<cufftComplex>(cufft().cufftExecC2C, plan_, data);
}

}  // namespace geryon

#else

namespace geryon {

void CudaFft::require() { throw Error("this build had no cufft.h; install cuFFT's headers and build again"); }
CudaFft::CudaFft(const FftShape& shape) : in_double_(shape.in_double) { require(); }
CudaFft::~CudaFft() = default;
void CudaFft::run(CUstream /*stream*/, CUdeviceptr /*data*/) const { require(); }

}  // namespace geryon

#endif
