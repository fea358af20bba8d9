# LAMMPS's symbols stay undefined: the process that loads the plugin has them. One module for each LAMMPS package keeps a
# missing base class from rejecting the rest. Styles that exist only with two packages have a module named for both.
function(add_style_module package)
  string(TOLOWER ${package} folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(module mdaccel-lammps-${package})
  add_library(${module} SHARED ${sources})
  target_link_libraries(${module} PUBLIC lammps-headers mdaccel geryon)
  # LAMMPS unloads plugins while their styles still live.
  target_link_options(${module} PRIVATE LINKER:-z,nodelete)
  if(NOT package STREQUAL "CORE")
    string(REPLACE "+" ";" folders ${package})
    list(TRANSFORM folders PREPEND ${host_source}/src/)
    target_include_directories(${module} SYSTEM PRIVATE ${folders})
    target_link_libraries(${module} PRIVATE mdaccel-lammps-CORE)
  endif()
endfunction()

add_custom_target(lammps-plugin)
set(packages ASPHERE CG-SPICA CLASS2 COLLOID CORESHELL+EXTRA-PAIR CORESHELL+KSPACE DIPOLE DPD-BASIC DPD-BASIC+KSPACE DPD-MESO
             EXTRA-MOLECULE EXTRA-PAIR FEP KSPACE MANYBODY MOLECULE RIGID SPH)
foreach(package CORE ${packages})
  add_style_module(${package})
  add_dependencies(lammps-plugin mdaccel-lammps-${package})
endforeach()

function(add_loader target version)
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/lammps/loader.cpp)
  set_target_properties(${target} PROPERTIES PREFIX "")
  target_link_libraries(${target} PRIVATE lammps-headers ${CMAKE_DL_LIBS})
  target_compile_definitions(${target} PRIVATE MDACCEL_HOST_VERSION=${version})
endfunction()

list(JOIN packages " " package_words)
target_compile_definitions(lammps-headers INTERFACE MDACCEL_PACKAGES="${package_words}")
add_loader(mdaccelplugin ${host_version})
add_dependencies(lammps-plugin mdaccelplugin)

configure_file(mdaccel-lmp ${PROJECT_BINARY_DIR}/bin/mdaccel-lmp @ONLY)
file(CREATE_LINK ${host_source} ${PROJECT_BINARY_DIR}/lammps-source SYMBOLIC)
if(host_binary)
  file(CREATE_LINK ${host_binary} ${PROJECT_BINARY_DIR}/lammps-host SYMBOLIC)
endif()
