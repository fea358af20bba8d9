// Fourier transforms under CUDA, with cuFFT.
#pragma once

#include <cuda.h>

#include "geryon/backend.h"

namespace geryon {

/// Owns a cuFFT plan for a complex mesh. The stream's CUDA context must be current in every call.
class CudaFft : public Resource {
 public:
  /// Throws if cuFFT is missing.
  static void require();

  /// Plans the transforms of so many meshes that lie end to end.
  CudaFft(const FftShape& shape, int meshes);
  ~CudaFft() override;
  /// Queues the forward transform of `data` on `stream`, in place.
  void run(CUstream stream, CUdeviceptr data) const;

 private:
  int plan_ = 0;
  bool in_double_;
};

}  // namespace geryon
