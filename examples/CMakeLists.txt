# A project of its own, on an installed mdaccel:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.21)
project(mdaccel-examples LANGUAGES CXX)

if(NOT TARGET mdaccel::mdaccel)
  find_package(mdaccel 0.1 REQUIRED)
endif()
foreach(example argon verlet)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE mdaccel::mdaccel)
endforeach()
