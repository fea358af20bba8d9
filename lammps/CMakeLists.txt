function(install_plugin_file target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/mdaccel)
endfunction()

# LAMMPS's symbols stay undefined: the process that loads the plugin has them. One module for each LAMMPS package keeps a
# missing base class from rejecting the rest. Styles that exist only with two packages have a module named for both.
function(add_style_module package)
  string(TOLOWER ${package} folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(module mdaccel-lammps-${package})
  add_library(${module} SHARED ${sources})
  target_link_libraries(${module} PUBLIC lammps-headers mdaccel geryon)
  target_include_directories(${module} SYSTEM BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/opened-headers)
  # LAMMPS unloads plugins while their styles still live.
  target_link_options(${module} PRIVATE LINKER:-z,nodelete)
  if(NOT package STREQUAL "CORE")
    string(REPLACE "+" ";" folders ${package})
    if(package STREQUAL "EXTRA-MOLECULE")
      list(APPEND folders MOLECULE)
    endif()
    list(TRANSFORM folders PREPEND ${host_source}/src/)
    target_include_directories(${module} SYSTEM PRIVATE ${folders})
    target_link_libraries(${module} PRIVATE mdaccel-lammps-CORE)
  endif()
  install_plugin_file(${module})
endfunction()

add_custom_target(lammps-plugin)
set(packages AMOEBA ASPHERE BROWNIAN CG-SPICA CLASS2 COLLOID COLVARS CORESHELL+EXTRA-PAIR CORESHELL+KSPACE DIPOLE DPD-BASIC
             DPD-BASIC+KSPACE DPD-MESO EXTRA-COMPUTE EXTRA-DUMP EXTRA-FIX EXTRA-MOLECULE EXTRA-PAIR FEP GRANULAR KSPACE
             MANYBODY MEAM ML-IAP ML-SNAP MOLECULE REACTION RIGID SPH)
# The ReaxFF styles read members that the CPU styles have had since this release.
if(host_version GREATER_EQUAL 20250204)
  list(APPEND packages QEQ REAXFF)
endif()
# The granular styles follow this release's contact models in details that no header shows.
if(NOT host_version EQUAL 20250204)
  list(REMOVE_ITEM packages GRANULAR)
endif()
# The device's MEAM follows the CPU style as it has been since this release.
if(host_version LESS 20250204)
  list(REMOVE_ITEM packages MEAM)
endif()
# A module is built only if the host has its packages, as far as its build folder tells.
foreach(module IN LISTS packages)
  string(REPLACE "+" ";" needed ${module})
  foreach(package IN LISTS needed)
    set(host_PKG_${package} ON)
    if(EXISTS ${host_binary}/CMakeCache.txt)
      load_cache(${host_binary} READ_WITH_PREFIX host_ PKG_${package})
    endif()
    if(NOT host_PKG_${package} OR NOT IS_DIRECTORY ${host_source}/src/${package})
      list(REMOVE_ITEM packages ${module})
    endif()
  endforeach()
endforeach()
foreach(package CORE ${packages})
  add_style_module(${package})
  add_dependencies(lammps-plugin mdaccel-lammps-${package})
endforeach()
# Earlier releases make members of these styles private that a device version must read or override. The modules get
# copies of the headers in which those are protected, which leaves the layout as it is.
foreach(header compute_rdf.h fix_nve_limit.h fix_recenter.h fix_wall_region.h MOLECULE/fix_cmap.h
               EXTRA-DUMP/dump_dcd.h EXTRA-DUMP/dump_xtc.h
               AMOEBA/fix_amoeba_bitorsion.h AMOEBA/fix_amoeba_pitorsion.h)
  if(EXISTS ${host_source}/src/${header})
    file(READ ${host_source}/src/${header} text)
    string(REPLACE "private:" "protected:" text "${text}")
    cmake_path(GET header FILENAME name)
    file(CONFIGURE OUTPUT opened-headers/${name} CONTENT "@text@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${host_source}/src/${header})
  endif()
endforeach()

function(add_loader target version)
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/lammps/loader.cpp ${PROJECT_SOURCE_DIR}/lammps/placeholders.cpp)
  # LAMMPS opens it into the global scope, where another build of it may be.
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  # It takes the headers without MPI's library.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:lammps-headers,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:lammps-headers,INTERFACE_COMPILE_DEFINITIONS>)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  target_compile_definitions(${target} PRIVATE MDACCEL_HOST_VERSION=${version} MDACCEL_HOST_MPI_NAME="${host_mpi_name}")
endfunction()

function(add_layout_module target)
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/lammps/layout/module.cpp)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE lammps-headers ${CMAKE_DL_LIBS})
endfunction()

add_layout_module(mdaccel-lammps-LAYOUT)
add_dependencies(lammps-plugin mdaccel-lammps-LAYOUT)
install_plugin_file(mdaccel-lammps-LAYOUT)

list(JOIN packages " " package_words)
target_compile_definitions(lammps-headers INTERFACE MDACCEL_PACKAGES="${package_words}")
add_loader(mdaccelplugin ${host_version})
add_dependencies(lammps-plugin mdaccelplugin)
install_plugin_file(mdaccelplugin)

# The launcher's paths are relative to the folder above its own, unless they are absolute.
set(plugin_folder lib)
set(host_folder lammps-host)
configure_file(mdaccel-lmp ${PROJECT_BINARY_DIR}/bin/mdaccel-lmp @ONLY)
set(plugin_folder ${CMAKE_INSTALL_LIBDIR}/mdaccel)
set(host_folder ${host_binary})
configure_file(mdaccel-lmp installed/mdaccel-lmp @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/installed/mdaccel-lmp TYPE BIN)

file(CREATE_LINK ${host_source} ${PROJECT_BINARY_DIR}/lammps-source SYMBOLIC)
if(host_binary)
  file(CREATE_LINK ${host_binary} ${PROJECT_BINARY_DIR}/lammps-host SYMBOLIC)
  include(${PROJECT_SOURCE_DIR}/cmake/host_files.cmake)
endif()
