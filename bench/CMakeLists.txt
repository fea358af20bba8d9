find_package(CLI11 REQUIRED)

add_executable(mdaccel-bench mdaccel_bench.cpp workloads.cpp)
add_executable(mdaccel-devices mdaccel_devices.cpp)
foreach(tool mdaccel-bench mdaccel-devices)
  target_include_directories(${tool} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${tool} PRIVATE mdaccel CLI11::CLI11)
endforeach()
