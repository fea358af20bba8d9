# Sets HIP_HEADERS, the folder that holds hip/hip_runtime_api.h, or leaves it false. For NVIDIA's platform it also sets
# HIP_CUDA_HEADERS and HIP_CUDA_LIBRARIES, which those headers call.
set(HIP_PLATFORM amd CACHE STRING "The cards that the HIP back end drives: amd or nvidia")
if(NOT HIP_PLATFORM MATCHES "^(amd|nvidia)$")
  message(FATAL_ERROR "HIP_PLATFORM is '${HIP_PLATFORM}'; use amd or nvidia")
endif()

find_path(HIP_HEADERS hip/hiprtc.h HINTS $ENV{ROCM_PATH} $ENV{HIP_PATH} PATHS /opt/rocm $ENV{CONDA_PREFIX}
          PATH_SUFFIXES include)

if(HIP_PLATFORM STREQUAL "nvidia")
  include(${CMAKE_CURRENT_LIST_DIR}/cuda_headers.cmake)
  if(NOT HIP_HEADERS OR NOT EXISTS ${HIP_HEADERS}/hip/nvidia_detail OR NOT CUDA_HEADERS)
    message(FATAL_ERROR "HIP_PLATFORM=nvidia needs HIP's headers with hip/nvidia_detail (set HIP_PATH), and the CUDA "
                        "toolkit (set CUDA_HOME)")
  endif()
  find_path(HIP_CUDA_HEADERS cuda_runtime_api.h HINTS ${CUDA_HEADERS} REQUIRED)
  foreach(name cudart_static nvrtc cuda)
    find_library(HIP_LIBRARY_${name} ${name} HINTS ${HIP_CUDA_HEADERS}/.. ${CUDA_HEADERS}/..
                 PATH_SUFFIXES lib64 lib lib64/stubs lib/stubs REQUIRED)
    mark_as_advanced(HIP_LIBRARY_${name})
    list(APPEND HIP_CUDA_LIBRARIES ${HIP_LIBRARY_${name}})
  endforeach()
endif()
