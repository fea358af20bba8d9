# The tests of the public API that go through its Python package. Those in C++ are under tests/lib/api/.
function(add_library_check name)
  add_check(library.${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}_test.py ${PROJECT_BINARY_DIR})
endfunction()

if(TARGET api-reference)
  add_library_check(reference)
endif()
if(NOT TARGET mdaccel-python OR MDACCEL_SANITIZE)
  return()
endif()
add_library_check(errors)
add_library_check(tutorial)
# These have the host LAMMPS as their oracle.
if(EXISTS ${PROJECT_BINARY_DIR}/python/lammps)
  foreach(name styles runs calculator threads wheel)
    add_library_check(${name})
  endforeach()
endif()
