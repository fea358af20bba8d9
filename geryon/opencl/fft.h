// Fourier transforms under OpenCL, with VkFFT.
#pragma once

#include <CL/cl.h>

#include "geryon/backend.h"

namespace geryon {

/// Owns a VkFFT plan for a complex mesh.
class OpenClFft : public Resource {
 public:
  /// Throws if the build had no VkFFT.
  static void require();

  OpenClFft(cl_context context, cl_device_id device, const FftShape& shape);
  ~OpenClFft() override;
  /// Queues the forward transform of `data` on `queue`, in place.
  void run(cl_command_queue queue, cl_mem data);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace geryon
