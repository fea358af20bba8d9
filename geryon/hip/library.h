#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#include <string>

#include "geryon/error.h"
#include "geryon/hip/rocm.h"

namespace geryon {

/// Holds the functions of HIP's runtime. It must be of the headers' major release, since its structs change with that.
struct HipLibrary {
#ifndef __HIP_PLATFORM_NVIDIA__
  SharedLibrary file = open_rocm_library({"libamdhip64.so." + std::to_string(HIP_VERSION_MAJOR)},
                                         "ROCm " + std::to_string(HIP_VERSION_MAJOR) + ", which this build is for");
#endif

  GERYON_BIND_HIP(hipRuntimeGetVersion);
  GERYON_BIND_HIP(hipGetErrorString);
  GERYON_BIND_HIP(hipGetLastError);
  GERYON_BIND_HIP(hipGetDeviceCount);
  GERYON_BIND_HIP(hipGetDeviceProperties);
  GERYON_BIND_HIP(hipDeviceGetUuid);
  GERYON_BIND_HIP(hipGetDevice);
  GERYON_BIND_HIP(hipSetDevice);
  GERYON_BIND_HIP(hipMalloc);
  GERYON_BIND_HIP(hipFree);
  GERYON_BIND_HIP(hipHostMalloc);
  GERYON_BIND_HIP(hipHostFree);
  GERYON_BIND_HIP(hipMemGetInfo);
  GERYON_BIND_HIP(hipMemcpyAsync);
  GERYON_BIND_HIP(hipMemsetAsync);
  GERYON_BIND_HIP(hipDeviceGetStreamPriorityRange);
  GERYON_BIND_HIP(hipStreamCreateWithPriority);
  GERYON_BIND_HIP(hipStreamDestroy);
  GERYON_BIND_HIP(hipStreamSynchronize);
  GERYON_BIND_HIP(hipStreamWaitEvent);
  GERYON_BIND_HIP(hipEventCreateWithFlags);
  GERYON_BIND_HIP(hipEventDestroy);
  GERYON_BIND_HIP(hipEventRecord);
  GERYON_BIND_HIP(hipEventSynchronize);
  GERYON_BIND_HIP(hipEventElapsedTime);
  GERYON_BIND_HIP(hipModuleLoadData);
  GERYON_BIND_HIP(hipModuleUnload);
  GERYON_BIND_HIP(hipModuleGetFunction);
  GERYON_BIND_HIP(hipModuleLaunchKernel);
};

/// Returns the runtime, which the first call opens.
inline const HipLibrary& hip() {
  static const HipLibrary loaded;
  return loaded;
}

/// Throws unless `result` is success. `action` completes "HIP failed to".
inline void check(hipError_t result, const char* action) {
  if (result != hipSuccess)
    throw Error(std::string("HIP failed to ") + action + ": " + hip().hipGetErrorString(result));
}

}  // namespace geryon
