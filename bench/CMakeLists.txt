function(add_tool name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE mdaccel)
  install(TARGETS ${name})
endfunction()

# Messages send users to this one, so every build has it.
add_tool(mdaccel-devices mdaccel_devices.cpp self_test.cpp)

find_package(CLI11 QUIET)
if(CLI11_FOUND)
  add_tool(mdaccel-bench mdaccel_bench.cpp workloads.cpp)
  target_link_libraries(mdaccel-bench PRIVATE CLI11::CLI11)
else()
  message(STATUS "CLI11 is missing (libcli11-dev), so mdaccel-bench is not built")
endif()
