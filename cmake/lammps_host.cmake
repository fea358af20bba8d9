# Describes the host LAMMPS: sets host_source, host_binary (if there is a build) and host_version, and defines the
# target lammps-headers.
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

set(host_BUILD_MPI ON)
set(host_LAMMPS_SIZES smallbig)
if(EXISTS ${host_binary}/CMakeCache.txt)
  load_cache(${host_binary} READ_WITH_PREFIX host_ BUILD_MPI LAMMPS_SIZES PKG_PLUGIN)
  if(NOT host_PKG_PLUGIN)
    message(FATAL_ERROR "The LAMMPS in ${host_binary} cannot load plugins. Rebuild it with -DPKG_PLUGIN=on.")
  endif()
endif()

# "4 Feb 2025" becomes 20250204, as lammps_version() gives it.
file(STRINGS ${host_source}/src/version.h version_line REGEX "define LAMMPS_VERSION")
string(REGEX MATCH "\"([0-9]+) ([A-Za-z]+) ([0-9]+)" _ "${version_line}")
string(SUBSTRING ${CMAKE_MATCH_2} 0 3 month)
string(FIND "JanFebMarAprMayJunJulAugSepOctNovDec" ${month} month_offset)
math(EXPR host_version "${CMAKE_MATCH_3} * 10000 + (${month_offset} / 3 + 1) * 100 + ${CMAKE_MATCH_1}")

string(TOUPPER ${host_LAMMPS_SIZES} sizes)
add_library(lammps-headers INTERFACE)
target_include_directories(lammps-headers SYSTEM INTERFACE ${host_source}/src)
target_compile_definitions(
  lammps-headers
  INTERFACE LAMMPS_${sizes} MDACCEL_HOST_TAGINT_BYTES=$<IF:$<STREQUAL:${sizes},BIGBIG>,8,4>
            MDACCEL_HOST_BIGINT_BYTES=$<IF:$<STREQUAL:${sizes},SMALLSMALL>,4,8>
            MDACCEL_HOST_HAS_MPI=$<BOOL:${host_BUILD_MPI}>)
if(host_BUILD_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(lammps-headers INTERFACE MPI::MPI_CXX)
else()
  target_include_directories(lammps-headers SYSTEM INTERFACE ${host_source}/src/STUBS)
endif()
