# Sets CUDA_HEADERS, the folder of nvrtc.h, and CUDA_DRIVER_HEADERS, that of cuda.h. The first is false unless both are
# found. geryon/cuda/toolkit.cpp knows the same layouts, for the libraries.
set(named_toolkits ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} $ENV{CUDA_ROOT} $ENV{CUDAToolkit_ROOT})
set(usual_toolkits /usr/local/cuda /opt/cuda $ENV{CONDA_PREFIX} $ENV{NVHPC_ROOT})
find_program(CUDA_NVCC nvcc)
mark_as_advanced(CUDA_NVCC)
if(CUDA_NVCC)
  file(REAL_PATH ${CUDA_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH nvcc_folder)
  list(APPEND usual_toolkits ${nvcc_folder}/..)
endif()

# NVIDIA's installer and Debian; conda; the HPC SDK; the wheels of CUDA 13; those of CUDA 12, with a folder for each part.
set(layouts include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include cuda/include cu13/include
            cuda_nvrtc/include ../cuda_nvrtc/include)
find_path(CUDA_HEADERS nvrtc.h HINTS ${named_toolkits} PATHS ${usual_toolkits} PATH_SUFFIXES ${layouts})
if(CUDA_HEADERS)
  # It is not cached, so that it follows CUDA_HEADERS.
  find_path(CUDA_DRIVER_HEADERS cuda.h HINTS ${CUDA_HEADERS} ${CUDA_HEADERS}/../../cuda_runtime/include NO_CACHE)
  if(NOT CUDA_DRIVER_HEADERS)
    message(WARNING "${CUDA_HEADERS} has nvrtc.h but no cuda.h, so the CUDA back end is not built. Install the headers of "
                    "CUDA's runtime too.")
    unset(CUDA_HEADERS CACHE)
  endif()
endif()
