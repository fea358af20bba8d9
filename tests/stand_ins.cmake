# Stand-ins for NVIDIA's libraries and for other LAMMPS installations, which the tests of whole processes meet.

# Each lies in a folder of its own, under the name that the real one has.
function(add_stand_in target file source)
  add_library(${target} SHARED stand_ins/${source})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY
                                                                                     ${CMAKE_CURRENT_BINARY_DIR}/${target})
endfunction()

if(CUDA_HEADERS AND NOT GPU_API STREQUAL "opencl")
  add_stand_in(stand-in-driver libcuda.so.1 cuda_driver.cpp)
  add_stand_in(stand-in-nvrtc libnvrtc.so.13 nvrtc.cpp)
  # Only its name matters.
  add_stand_in(stand-in-builtins libnvrtc-builtins.so.13.99 nvrtc.cpp)
  if(TARGET geryon-opencl)
    add_check(cuda-stand-ins ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/cuda_stand_ins_test.py ${PROJECT_BINARY_DIR})
  endif()
endif()

add_stand_in(stand-in-gpu-package libgpu-package.so gpu_package.cpp)
add_loader(foreign-loader 19990101)
set_target_properties(foreign-loader PROPERTIES OUTPUT_NAME mdaccelplugin LIBRARY_OUTPUT_DIRECTORY
                                                                           ${CMAKE_CURRENT_BINARY_DIR}/other-build)
add_check(processes ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/process_test.py ${PROJECT_BINARY_DIR})
if(NOT MDACCEL_SANITIZE)
  add_check(other-lammps ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/other_lammps_test.py ${PROJECT_BINARY_DIR})
endif()
