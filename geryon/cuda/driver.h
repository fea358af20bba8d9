#pragma once

#include <cuda.h>

#include <string>

#include "geryon/error.h"
#include "geryon/shared_library.h"

namespace geryon {

/// Holds the functions of the CUDA driver, which is opened at run time.
struct CudaLibrary {
  SharedLibrary file{{"libcuda.so.1"}, "install NVIDIA's driver"};

  GERYON_BIND(cuInit);
  GERYON_BIND(cuDriverGetVersion);
  GERYON_BIND(cuGetErrorString);
  GERYON_BIND(cuDeviceGetCount);
  GERYON_BIND(cuDeviceGet);
  GERYON_BIND(cuDeviceGetName);
  GERYON_BIND(cuDeviceGetAttribute);
  GERYON_BIND(cuDeviceTotalMem);
  GERYON_BIND(cuDevicePrimaryCtxRetain);
  GERYON_BIND(cuDevicePrimaryCtxRelease);
  GERYON_BIND(cuCtxGetCurrent);
  GERYON_BIND(cuCtxSetCurrent);
  GERYON_BIND(cuCtxGetStreamPriorityRange);
  GERYON_BIND(cuStreamCreateWithPriority);
  GERYON_BIND(cuStreamWaitEvent);
  GERYON_BIND(cuStreamDestroy);
  GERYON_BIND(cuStreamSynchronize);
  GERYON_BIND(cuMemAlloc);
  GERYON_BIND(cuMemFree);
  GERYON_BIND(cuMemGetInfo);
  GERYON_BIND(cuMemAllocHost);
  GERYON_BIND(cuMemFreeHost);
  GERYON_BIND(cuMemcpyHtoDAsync);
  GERYON_BIND(cuMemcpyDtoHAsync);
  GERYON_BIND(cuMemcpyDtoDAsync);
  GERYON_BIND(cuMemsetD8Async);
  GERYON_BIND(cuModuleLoadData);
  GERYON_BIND(cuModuleUnload);
  GERYON_BIND(cuModuleGetFunction);
  GERYON_BIND(cuLaunchKernel);
  GERYON_BIND(cuEventCreate);
  GERYON_BIND(cuEventDestroy);
  GERYON_BIND(cuEventRecord);
  GERYON_BIND(cuEventSynchronize);
  GERYON_BIND(cuStreamBeginCapture);
  GERYON_BIND(cuStreamEndCapture);
  GERYON_BIND(cuGraphInstantiateWithFlags);
  GERYON_BIND(cuGraphLaunch);
  GERYON_BIND(cuGraphDestroy);
  GERYON_BIND(cuGraphExecDestroy);
  // Named by hand: CUDA 13's header maps the first to a version that older drivers lack, and the second came in 12.4.
  using ElapsedTime = CUresult (*)(float*, CUevent, CUevent);
  using ParameterInfo = CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*);
  ElapsedTime elapsed_time = file.function<ElapsedTime>("cuEventElapsedTime");
#if CUDA_VERSION >= 12030
  using LaunchWithAttributes = decltype(&::cuLaunchKernelEx);
  LaunchWithAttributes launch_with_attributes = file.optional_function<LaunchWithAttributes>("cuLaunchKernelEx");
#endif
  // Only the second version tells the parts of a divided card apart.
  using GetUuid = CUresult (*)(CUuuid*, CUdevice);
  GetUuid get_uuid = file.optional_function<GetUuid>("cuDeviceGetUuid_v2");
  ParameterInfo parameter_info = file.optional_function<ParameterInfo>("cuFuncGetParamInfo");
};

/// Returns the driver, which the first call opens.
inline const CudaLibrary& cuda() {
  static const CudaLibrary loaded;
  return loaded;
}

/// Throws unless `result` is success. `action` completes "CUDA failed to".
inline void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  cuda().cuGetErrorString(result, &text);
  throw Error(std::string("CUDA failed to ") + action + ": " + (text != nullptr ? text : std::to_string(result)));
}

}  // namespace geryon
