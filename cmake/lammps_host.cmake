# Describes the host LAMMPS: sets host_source, host_binary (if there is a build), host_version and the host_* copies of
# its settings, and defines the target lammps-headers.
file(REAL_PATH ${LAMMPS_SOURCE_DIR} host_source)
if(EXISTS ${host_source}/lammps.h)
  cmake_path(GET host_source PARENT_PATH host_source)
endif()
if(NOT EXISTS ${host_source}/src/verlet.h)
  message(FATAL_ERROR "LAMMPS_SOURCE_DIR=${LAMMPS_SOURCE_DIR} has no src/verlet.h. It must be a LAMMPS source tree; "
                      "installed headers are not enough.")
endif()

foreach(folder IN ITEMS ${LAMMPS_BINARY_DIR} ${host_source}/build ${host_source}/../build)
  if(NOT host_binary AND EXISTS ${folder}/lmp)
    file(REAL_PATH ${folder} host_binary)
  endif()
endforeach()

# What shapes the host's classes comes from its build folder, unless it is given.
set(host_BUILD_MPI ON)
set(host_LAMMPS_SIZES smallbig)
set(host_FFT_SINGLE OFF)
if(EXISTS ${host_binary}/CMakeCache.txt)
  load_cache(${host_binary} READ_WITH_PREFIX host_ BUILD_MPI LAMMPS_SIZES FFT_SINGLE CMAKE_CXX_STANDARD PKG_PLUGIN PKG_KOKKOS
             PKG_GPU CMAKE_PROJECT_lammps_INCLUDE)
  if(NOT host_PKG_PLUGIN)
    message(FATAL_ERROR "The LAMMPS in ${host_binary} cannot load plugins. Rebuild it with\n"
                        "  cmake -DPKG_PLUGIN=on ${host_binary} && cmake --build ${host_binary}")
  endif()
  if(host_PKG_GPU)
    message(WARNING "The LAMMPS in ${host_binary} has its own GPU package, and will use that and not mdaccel. Rebuild it with\n"
                    "  cmake -DPKG_GPU=off ${host_binary} && cmake --build ${host_binary}")
  endif()
endif()
foreach(pair LAMMPS_MPI=BUILD_MPI LAMMPS_SIZES=LAMMPS_SIZES LAMMPS_FFT_SINGLE=FFT_SINGLE LAMMPS_CXX_STANDARD=CMAKE_CXX_STANDARD)
  string(REPLACE "=" ";" pair ${pair})
  list(POP_FRONT pair ours theirs)
  set(${ours} "" CACHE STRING "The host's ${theirs}; empty to take it from its build folder")
  if(NOT "${${ours}}" STREQUAL "")
    set(host_${theirs} ${${ours}})
  endif()
endforeach()
# Newer hosts format their messages with another library under C++20, which their KOKKOS package asks for.
file(STRINGS ${host_source}/src/fmt/format.h uses_standard_format REGEX "^#include <format>")
if(uses_standard_format AND (host_CMAKE_CXX_STANDARD GREATER_EQUAL 20 OR host_PKG_KOKKOS))
  set(host_language cxx_std_20)
endif()

# "4 Feb 2025" becomes 20250204, as lammps_version() gives it.
file(STRINGS ${host_source}/src/version.h version_line REGEX "define LAMMPS_VERSION")
string(REGEX MATCH "\"([0-9]+) ([A-Za-z]+) ([0-9]+)" _ "${version_line}")
string(SUBSTRING ${CMAKE_MATCH_2} 0 3 month)
string(FIND "JanFebMarAprMayJunJulAugSepOctNovDec" ${month} month_offset)
math(EXPR host_version "${CMAKE_MATCH_3} * 10000 + (${month_offset} / 3 + 1) * 100 + ${CMAKE_MATCH_1}")

string(TOUPPER ${host_LAMMPS_SIZES} sizes)
add_library(lammps-headers INTERFACE)
target_include_directories(lammps-headers SYSTEM INTERFACE ${host_source}/src ${host_source}/third_party)
target_compile_definitions(
  lammps-headers
  INTERFACE LAMMPS_${sizes} MDACCEL_HOST_TAGINT_BYTES=$<IF:$<STREQUAL:${sizes},BIGBIG>,8,4>
            MDACCEL_HOST_BIGINT_BYTES=$<IF:$<STREQUAL:${sizes},SMALLSMALL>,4,8>
            MDACCEL_HOST_HAS_MPI=$<BOOL:${host_BUILD_MPI}> $<$<BOOL:${host_FFT_SINGLE}>:FFT_SINGLE>)
target_compile_features(lammps-headers INTERFACE cxx_std_17 ${host_language})
if(host_BUILD_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  set(MPI_DETERMINE_LIBRARY_VERSION ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  # The first word names the implementation, as in "Open MPI v4.1.4" or "MPICH Version: 4.0.2".
  if(MPI_CXX_LIBRARY_VERSION_STRING)
    string(REGEX MATCH "^[A-Za-z]+" host_mpi_name "${MPI_CXX_LIBRARY_VERSION_STRING}")
  endif()
  target_link_libraries(lammps-headers INTERFACE MPI::MPI_CXX)
else()
  target_include_directories(lammps-headers SYSTEM INTERFACE ${host_source}/src/STUBS)
endif()
