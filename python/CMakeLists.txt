# The Python package. A build leaves it in python/mdaccel, and a wheel takes the install component "python".
if(Python3_EXECUTABLE AND NOT Python_EXECUTABLE)
  set(Python_EXECUTABLE ${Python3_EXECUTABLE})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET HINTS ${nanobind_folder})
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "MDACCEL_PYTHON needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

nanobind_add_module(mdaccel-python NOMINSIZE engines.cpp model.cpp module.cpp)
target_include_directories(mdaccel-python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mdaccel-python PRIVATE mdaccel)
# nanobind's own code is not ours to warn of or to lint.
set_target_properties(nanobind-static PROPERTIES COMPILE_OPTIONS -w EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
get_target_property(nanobind_headers nanobind-static INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(mdaccel-python SYSTEM PRIVATE ${nanobind_headers})

# In a wheel the libraries lie beside the module.
set(package ${CMAKE_CURRENT_BINARY_DIR}/mdaccel)
set(module_search_path $ORIGIN)
if(NOT SKBUILD)
  list(APPEND module_search_path $ORIGIN/../../lib)
endif()
set_target_properties(mdaccel-python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH "${module_search_path}")
foreach(file __init__.py ase.py py.typed)
  configure_file(mdaccel/${file} ${package}/${file} COPYONLY)
endforeach()

# The stubs are written from the module itself, and so cannot go out of date.
find_file(NANOBIND_STUBGEN stubgen.py PATHS ${NB_DIR} ${NB_DIR}/src NO_DEFAULT_PATH NO_CACHE REQUIRED)
add_custom_command(
  TARGET mdaccel-python POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mdaccel> ${Python_EXECUTABLE} ${NANOBIND_STUBGEN}
          --quiet --import ${CMAKE_CURRENT_BINARY_DIR} --module mdaccel._core --output-file ${package}/_core.pyi
  VERBATIM)

foreach(part mdaccel-python mdaccel geryon geryon-opencl geryon-hip)
  if(SKBUILD AND TARGET ${part})
    install(FILES $<TARGET_FILE:${part}> DESTINATION mdaccel COMPONENT python)
  endif()
endforeach()
if(SKBUILD)
  install(FILES ${package}/_core.pyi DESTINATION mdaccel COMPONENT python)
endif()
