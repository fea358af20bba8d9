// Fourier transforms under CUDA, with cuFFT.
#pragma once

#include <cuda.h>

#include "geryon/backend.h"

namespace geryon {

/// The stream's context must be current in every call.
class CudaFft : public Resource {
 public:
  /// Throws if cuFFT is missing.
  static void require();

  explicit CudaFft(const FftShape& shape);
  ~CudaFft() override;
  void run(CUstream stream, CUdeviceptr data) const;

 private:
  int plan_ = 0;
  bool in_double_;
};

}  // namespace geryon
