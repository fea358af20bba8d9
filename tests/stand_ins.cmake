# Stand-ins for NVIDIA's and AMD's libraries and for other LAMMPS installations, which the tests of whole processes meet.

# Each lies in a folder of its own, under the name that the real one has.
function(add_stand_in target file source)
  add_library(${target} SHARED stand_ins/${source})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY
                                                                                     ${CMAKE_CURRENT_BINARY_DIR}/${target})
endfunction()

if("cuda" IN_LIST back_ends)
  add_stand_in(stand-in-driver libcuda.so.1 cuda_driver.cpp)
  add_stand_in(stand-in-nvrtc libnvrtc.so.13 nvrtc.cpp)
  # Only its name matters.
  add_stand_in(stand-in-builtins libnvrtc-builtins.so.13.99 nvrtc.cpp)
  if(TARGET geryon-opencl)
    add_check(cuda-stand-ins ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/cuda_stand_ins_test.py ${PROJECT_BINARY_DIR})
  endif()
endif()

# Another maker's plugin, which uses CUDA's runtime and so needs nvcc.
find_library(CUDA_STATIC_RUNTIME cudart_static HINTS ${CUDA_HEADERS}/.. PATH_SUFFIXES lib64 lib)
mark_as_advanced(CUDA_STATIC_RUNTIME)
if("cuda" IN_LIST back_ends AND CUDA_NVCC AND CUDA_STATIC_RUNTIME)
  add_custom_command(
    OUTPUT guest-card.o
    COMMAND ${CUDA_NVCC} -std=c++17 -O2 -allow-unsupported-compiler -ccbin ${CMAKE_CXX_COMPILER} -Xcompiler -fPIC
            -I${PROJECT_SOURCE_DIR} -c ${CMAKE_CURRENT_SOURCE_DIR}/guest/card.cu -o guest-card.o
    DEPENDS guest/card.cu guest/card.h
    VERBATIM)
  add_library(guestplugin MODULE guest/plugin.cpp guest-card.o)
  target_include_directories(guestplugin PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(guestplugin PRIVATE lammps-headers ${CUDA_STATIC_RUNTIME} ${CMAKE_DL_LIBS} pthread rt)
  # LAMMPS unloads plugins while their styles still live.
  target_link_options(guestplugin PRIVATE LINKER:-z,nodelete)
  set_target_properties(guestplugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/guest)
  add_check(guest ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/guest/guest_test.py ${PROJECT_BINARY_DIR})
endif()

if(has_hiprtc AND TARGET geryon-opencl)
  add_stand_in(stand-in-hip libamdhip64.so hip_runtime.cpp)
  target_include_directories(stand-in-hip SYSTEM PRIVATE ${HIP_HEADERS})
  target_compile_definitions(stand-in-hip PRIVATE __HIP_PLATFORM_AMD__)
  add_check(hip-stand-in ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/hip_stand_in_test.py ${PROJECT_BINARY_DIR} ${HIP_HEADERS})
endif()

add_stand_in(stand-in-gpu-package libgpu-package.so gpu_package.cpp)
add_stand_in(stand-in-settings libother-settings.so other_settings.cpp)

# Each of these is a build for a slightly different host. The test adds the files that it has in common with the real one.
function(place_other_build target file folder)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
endfunction()

function(add_build_with_longer_pair folder before addition)
  file(READ ${host_source}/src/pair.h header)
  string(REPLACE "${before}" "${addition} ${before}" header "${header}")
  file(CONFIGURE OUTPUT ${folder}/pair.h CONTENT "@header@" @ONLY)
  add_layout_module(foreign-${folder})
  # Its include guard then keeps the host's own header out.
  target_compile_options(foreign-${folder} PRIVATE "SHELL:-include ${CMAKE_CURRENT_BINARY_DIR}/${folder}/pair.h")
  place_other_build(foreign-${folder} mdaccel-lammps-LAYOUT ${folder})
endfunction()

add_build_with_longer_pair(early-member "int tail_flag" "int one_more;")
add_build_with_longer_pair(late-member "int copymode" "double one_more;")
add_build_with_longer_pair(new-function "virtual void init_style(" "virtual void one_more() {}")
add_loader(foreign-update ${host_version})
target_compile_definitions(foreign-update PRIVATE MDACCEL_HOST_UPDATE="Update 99")
place_other_build(foreign-update mdaccelplugin other-update)
add_loader(foreign-loader 19990101)
place_other_build(foreign-loader mdaccelplugin other-build)
add_check(processes ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/process_test.py ${PROJECT_BINARY_DIR})
if(NOT MDACCEL_SANITIZE)
  add_check(other-lammps ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/other_lammps_test.py ${PROJECT_BINARY_DIR})
endif()
