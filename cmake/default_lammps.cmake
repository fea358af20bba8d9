# The options of the default LAMMPS: its own preset `most`, without the packages that speed up the CPU. LAMMPS's build
# includes this file when it is given as CMAKE_PROJECT_lammps_INCLUDE.

macro(choose name value)
  set(${name} "${value}" CACHE STRING "" FORCE)
endmacro()

# Turns off the options that follow `library`, unless it was found.
macro(need found library)
  if(NOT ${found})
    string(REPLACE ";" ", " options "${ARGN}")
    message(NOTICE "${library} is missing, so LAMMPS is built without ${options}")
    foreach(option ${ARGN})
      choose(${option} off)
    endforeach()
  endif()
endmacro()

# These two stay as the user has set them.
option(PKG_OPENMP "" off)
option(PKG_OPT "" off)
set(has_openmp ${PKG_OPENMP})
set(has_opt ${PKG_OPT})
include(${CMAKE_SOURCE_DIR}/presets/most.cmake)
choose(PKG_OPENMP ${has_openmp})
choose(PKG_OPT ${has_opt})
choose(BUILD_OMP ${has_openmp})

choose(BUILD_TOOLS off)
choose(BUILD_MPI on)
choose(BUILD_SHARED_LIBS on)
# CMake pads the build folder's own search path with empty entries, which the loader takes for the working directory.
choose(CMAKE_BUILD_WITH_INSTALL_RPATH on)
choose(CMAKE_INSTALL_RPATH_USE_LINK_PATH on)
# A bundle puts libraries beside LAMMPS's own, and only the older kind of search path serves what those need in turn.
choose(CMAKE_INSTALL_RPATH "$ORIGIN")
add_link_options(LINKER:--disable-new-dtags)
choose(CMAKE_BUILD_TYPE Release)
choose(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
choose(WITH_GZIP on)
choose(WITH_JPEG on)
choose(WITH_PNG on)
choose(DOWNLOAD_POTENTIALS off)
# LAMMPS would take these libraries from a machine that has them, and then not start on one that lacks them.
choose(WITH_CURL off)
choose(FFT KISS)

list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/Modules)
find_package(Eigen3 NO_MODULE QUIET)
need(Eigen3_FOUND Eigen PKG_MACHDYN)
find_package(VORO QUIET)
need(VORO_FOUND Voro++ PKG_VORONOI)
find_package(JPEG QUIET)
need(JPEG_FOUND libjpeg WITH_JPEG)
find_package(PNG QUIET)
need(PNG_FOUND libpng WITH_PNG)
find_package(ZLIB QUIET)
need(ZLIB_FOUND zlib PKG_COMPRESS)
# Debian's copy of the source lacks LAMMPS's own part of LAPACK.
if(EXISTS ${CMAKE_SOURCE_DIR}/../lib/linalg)
  choose(USE_INTERNAL_LINALG on)
else()
  choose(BLA_VENDOR Generic)
  find_package(LAPACK QUIET)
  need(LAPACK_FOUND LAPACK PKG_ELECTRODE PKG_ML-POD PKG_RHEO)
endif()
