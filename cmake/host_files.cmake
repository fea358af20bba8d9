# LAMMPS's Python module with the plugin on its path, and the component `lammps`, which installs the host itself.

# Makes a copy of the module in `folder`, which finds the plugin and the host in these folders relative to itself.
function(copy_python_module folder plugin_folder host_folder)
  file(COPY ${host_source}/python/lammps/ DESTINATION ${folder} PATTERN __pycache__ EXCLUDE REGEX "lammps/__init__.py" EXCLUDE)
  file(READ ${host_source}/python/lammps/__init__.py text)
  file(CONFIGURE OUTPUT ${folder}/__init__.py CONTENT "@text@\nfrom . import _mdaccel\n" @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/lammps/python_module.py ${folder}/_mdaccel.py @ONLY)
  file(CREATE_LINK ${host_folder}/liblammps.so ${folder}/liblammps.so SYMBOLIC)
endfunction()

set(MDACCEL_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the component `lammps` puts LAMMPS's Python module")
set(installed_plugins ${CMAKE_INSTALL_LIBDIR}/mdaccel)
set(installed_host ${installed_plugins}/lammps-host)
set(on_request COMPONENT lammps EXCLUDE_FROM_ALL)

file(GLOB host_libraries ${host_binary}/liblammps.so*)
install(PROGRAMS ${host_binary}/lmp ${host_libraries} DESTINATION ${installed_host} ${on_request})
install(DIRECTORY ${host_source}/potentials DESTINATION ${installed_host} ${on_request})
install(FILES ${host_source}/LICENSE DESTINATION ${installed_host} ${on_request})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/installed)
file(CREATE_LINK mdaccel-lmp ${PROJECT_BINARY_DIR}/installed/lmp SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/installed/ TYPE BIN ${on_request} FILES_MATCHING PATTERN lmp PATTERN python EXCLUDE)

if(host_libraries AND EXISTS ${host_source}/python/lammps)
  copy_python_module(${PROJECT_BINARY_DIR}/python/lammps ../../lib ../../lammps-host)
  cmake_path(ABSOLUTE_PATH MDACCEL_PYTHON_DIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE python_folder)
  file(RELATIVE_PATH plugins_from_module ${python_folder}/lammps ${CMAKE_INSTALL_FULL_LIBDIR}/mdaccel)
  copy_python_module(${PROJECT_BINARY_DIR}/installed/python/lammps ${plugins_from_module} ${plugins_from_module}/lammps-host)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/installed/python/ DESTINATION ${MDACCEL_PYTHON_DIR} ${on_request})
endif()
